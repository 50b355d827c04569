/** @type {{ createScriptURL: (url: string) => string } | undefined} */
let policy;

/**
 * For a page that requires Trusted Types. The policy sees only the URLs of the parts and of the solver's thread.
 *
 * @param {string} url
 */
export function trustedUrl(url) {
  try {
    policy ??= Object(globalThis).trustedTypes?.createPolicy('sporf', { createScriptURL: String });
  } catch {
    // The page allows no policy of that name, and may not require one.
  }
  return policy?.createScriptURL(url) ?? url;
}
