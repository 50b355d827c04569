package dev.sporf.spring;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.FieldSource;

/** The arrows between modules and packages. It lives here because only the starter's tests see every module. */
@Tag("slow")
class ArchitectureTest {
    private static final String[] CORE = {"dev.sporf", "dev.sporf.store", "dev.sporf.internal.."};
    private static final String VERIFIER = "dev.sporf.verifier..";
    private static final String TIME_SERVER = "dev.sporf.timeserver..";
    private static final String STARTER = "dev.sporf.spring..";

    /** From the bottom up. Each may use those before it. */
    private static final List<String> SPINE =
            List.of("protocol", "settings", "machine", "key", "epoch", "signing", "servlet");

    private static final List<String> FEATURES =
            List.of("paper", "guard", "statics", "fleet", "policy", "sources", "daemon", "doctor");

    private static final JavaClasses SPORF = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/testing/"))
            .importPackages("dev.sporf");

    @Test
    void modulesPointOneWay() {
        noClasses()
                .that()
                .resideInAnyPackage(CORE)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(VERIFIER, TIME_SERVER, STARTER)
                .check(SPORF);
        noClasses()
                .that()
                .resideInAPackage(VERIFIER)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(TIME_SERVER, STARTER)
                .check(SPORF);
        noClasses()
                .that()
                .resideInAPackage(TIME_SERVER)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(VERIFIER, STARTER)
                .check(SPORF);
        noClasses()
                .that()
                .resideInAPackage(STARTER)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(TIME_SERVER)
                .check(SPORF);
    }

    @Test
    void everyPackageOfCoreIsOfTheSpineOrAFeature() {
        classes()
                .that()
                .resideInAPackage("dev.sporf.internal.*..")
                .should()
                .resideInAnyPackage(packages(Stream.concat(SPINE.stream(), FEATURES.stream())))
                .check(SPORF);
    }

    @ParameterizedTest
    @FieldSource("SPINE")
    void theSpineReachesNoFeatureAndNothingAboveIt(String layer) {
        Stream<String> above = SPINE.stream().skip(SPINE.indexOf(layer) + 1L);
        noClasses()
                .that()
                .resideInAnyPackage(packages(Stream.of(layer)))
                .should()
                .transitivelyDependOnClassesThat()
                .resideInAnyPackage(packages(Stream.concat(above, FEATURES.stream())))
                .check(SPORF);
    }

    @Test
    void signingTakesNoServletType() {
        noClasses()
                .that()
                .resideInAnyPackage(packages(SPINE.stream().filter(layer -> !layer.equals("servlet"))))
                .should()
                .dependOnClassesThat()
                .resideInAPackage("jakarta..")
                .check(SPORF);
    }

    /** The daemon alone knows others, since it runs them on its side of the socket. */
    @Test
    void noFeatureNeedsAnother() {
        for (String feature : FEATURES) {
            noClasses()
                    .that()
                    .resideInAnyPackage(
                            packages(FEATURES.stream().filter(f -> !f.equals(feature) && !f.equals("daemon"))))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(packages(Stream.of(feature)))
                    .check(SPORF);
        }
    }

    @Test
    void packagesHaveNoCycles() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(SPORF);
    }

    @ParameterizedTest
    @CsvSource({
        "org.springframework.., dev.sporf.spring..",
        "io.netty.., dev.sporf.timeserver..",
        "tss.., dev.sporf.internal.machine.root",
        "com.fasterxml.., dev.sporf.internal.protocol.wire"
    })
    void aLibraryStaysInItsPlace(String library, String place) {
        noClasses()
                .that()
                .resideOutsideOfPackage(place)
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(SPORF);
    }

    @Test
    void aClientNeedsNothingOfTheSigningSide() {
        noClasses()
                .that()
                .resideInAPackage(VERIFIER)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.sporf",
                        "..internal.machine.root",
                        "dev.sporf.internal.key",
                        "..internal.epoch",
                        "..servlet..")
                .check(SPORF);
    }

    @Test
    void onlyKeysAreNative() {
        assertThat(members().filter(member -> member.getModifiers().contains(JavaModifier.NATIVE)))
                .isNotEmpty()
                .allMatch(member -> member.getOwner().getPackageName().equals("dev.sporf.internal.key"));
    }

    @Test
    void theApiShowsNoInternalType() {
        Stream<JavaMember> api = members()
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .filter(member -> member.getOwner().getModifiers().contains(JavaModifier.PUBLIC)
                        && !isInternal(member.getOwner()));

        assertThat(api)
                .isNotEmpty()
                .allMatch(member -> member.getAllInvolvedRawTypes().stream().noneMatch(ArchitectureTest::isInternal));
    }

    @Test
    void theStarterLeavesTheProtocolToCoreAndVerifier() {
        classes()
                .that()
                .resideInAnyPackage(
                        "..protocol.merkle", "..internal.epoch", "..protocol.proof", "dev.sporf.internal.key")
                .should()
                .onlyHaveDependentClassesThat()
                .resideOutsideOfPackage(STARTER)
                .check(SPORF);
    }

    private static String[] packages(Stream<String> underInternal) {
        return underInternal.map(name -> "dev.sporf.internal." + name + "..").toArray(String[]::new);
    }

    private static Stream<JavaMember> members() {
        return SPORF.stream().flatMap(type -> type.getMembers().stream());
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().contains(".internal");
    }
}
