package dev.sporf.internal.paper.scheme;

import java.math.BigInteger;

/** Long-term keys on published safe primes, for tests that cannot wait for the search. All else about them is fresh. */
public final class TestKeys {
    private static final BigInteger DEFAULT_P = hex("""
            D4A2384DAEA69BDA88F3BA7622363F0484001D0C5793C2B27C8D1962D68852DD7961DD88CDCA981144E5C766E6B80721
            E4271A6D5B4E7C1D0065DA738B74C967FBF5B7A94AE43EF418479D235F171C74F719CB5DE3F0187E4AB972251220B993
            00E3B56E4325CDCA003D086DDA314238FE5B072479FEA5D59FFB9721938FAEDD75247BCA56D234EBDAEB20B655666635
            04D5C0884CAD0C50EBEAF92D2A0F98E50E44F3CC96F4F2CEF229DB03D683E8917B69305F2872C6B084C3CBC762C7859B
            """);
    private static final BigInteger DEFAULT_Q = hex("""
            D1C9E4B70D95DF9D4456D6CC93B3BEAB952AC379A3EE66FD449688965B4F576B03B183EC2832F04D61667E0401B5E75F
            279A7616C0E3A36CAF12A705CEB88ED4A0E299B6067F1FC33AD925213F2238B8AE49133B78872A7B651FF3B13F3F883D
            12F73CF96AA5F3B697C6D391AE7B46F2D37041CF52FED351813F3C21A4C7B2FA9D373624113FA7718606EDBECF1B9D29
            592FAB59BEBD21A9B05302B58B63E76C9DB5291F2ED63FEF32E59BCDC2B4E134916C0D69C4F2FEE094AEFCDCE99945F7
            """);
    private static final BigInteger PAPER_P = hex("""
            E6FE2724CA23D4A29BE9F3B08B646DBF8D80DCCD8AEBCB50496317138DAF9B900B80E16A1CFB4DFAB762DED29BBB0330
            CD46A1E4DD6A810BF7E1A52487B784AB
            """);
    private static final BigInteger PAPER_Q = hex("""
            FF74D4F8960991330F1712FBA59221B440856E6E791E2C9D559331860B42BE3544500B968484A3E405E4E0DDBD797A68
            DD8922FCC3F3CD613A9543C559C6C1CB
            """);

    private TestKeys() {}

    public static LongTermKey generate(SchemeName name) {
        return generate(name, Arithmetic.best());
    }

    static LongTermKey generate(SchemeName name, Arithmetic arithmetic) {
        return new LongTermKey(name, arithmetic, factors(name.profile(), arithmetic));
    }

    static Factors factors(Profile profile, Arithmetic arithmetic) {
        return profile == Profile.PAPER
                ? arithmetic.factors(PAPER_P, PAPER_Q)
                : arithmetic.factors(DEFAULT_P, DEFAULT_Q);
    }

    private static BigInteger hex(String lines) {
        return new BigInteger(lines.replace("\n", ""), 16);
    }
}
