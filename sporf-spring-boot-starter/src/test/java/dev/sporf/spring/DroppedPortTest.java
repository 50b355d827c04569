package dev.sporf.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sporf.internal.servlet.PublicUrl;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.mock.web.MockHttpServletRequest;

/** Forwarded-header handling may drop a port. It is taken back only from a field that names the same host. */
class DroppedPortTest {
    @ParameterizedTest
    @CsvSource({
        "a.example, a.example:8443, a.example:8443",
        "a.example, A.Example:8443, a.example:8443",
        "[::1], [::1]:8443, [::1]:8443",
        "[::1], [::1], [::1]",
        "a.example, a.example, a.example",
        "a.example, a.example:, a.example",
        "a.example, a.example:-1, a.example",
        "a.example, a.example:84x, a.example",
        "a.example, a.example:123456, a.example",
        "a.example, a.example.8443, a.example",
        "a.example, a.example.org:8443, a.example",
        "a.example, b.example:8443, a.example",
        "a.example, a, a.example"
    })
    void theAuthorityHasTheClientsPort(String host, String field, String authority) {
        for (String name : new String[] {"Host", "X-Forwarded-Host"}) {
            MockHttpServletRequest request = new MockHttpServletRequest("GET", "/") {
                @Override
                public String getServerName() {
                    return host;
                }

                @Override
                public int getServerPort() {
                    return 80;
                }
            };
            request.setAttribute("org.apache.tomcat.request.forwarded", true);
            request.addHeader(name, field);

            assertThat(PublicUrl.of(null).factsOf(request).authority()).isEqualTo(authority);
        }
    }
}
