/**
 * What both samples share. A sample adds {@code @Import(SampleBase.class)}, and gets:
 *
 * <ul>
 *   <li>Sign-up, login, sessions and CSRF. Everything under {@code /api} is signed and needs a login, apart from
 *       {@code /api/status} and the routes that sign in. A controller takes a {@link java.security.Principal}, and
 *       refuses bad input with a {@code ResponseStatusException}, whose reason the page shows.
 *   <li>{@link dev.sporf.samples.common.Accounts}, and the table {@code account(name)} to refer to.
 *   <li>A {@code JdbcClient} on an H2 file in {@code samples.data-dir}. Flyway runs {@code db/migration}: version 1 is
 *       this module's, so a sample starts at 2, and a later migration takes a number that no module has used.
 *   <li>The page's policy at {@code /policy}, and under the profile {@code demo} a signed one and the demo panel.
 *   <li>Under {@code static/common}: {@code shell.js} (start here), {@code api.js}, {@code badge.js}, {@code dom.js},
 *       {@code notices.js}, {@code saved.js} and {@code style.css}. Pages run under a strict content security policy:
 *       no inline script or style, and no {@code innerHTML}.
 * </ul>
 *
 * <p>The test jar has {@code RunningSample}, {@code Caller} for HTTP tests and {@code Visitor} for browser tests.
 */
@NullMarked
package dev.sporf.samples.common;

import org.jspecify.annotations.NullMarked;
