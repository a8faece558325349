package dev.sluice.flight;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.netty.util.Version;
import org.junit.jupiter.api.Test;

class FlightArchitectureTest {
    private static final JavaClasses MODULE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.sluice.flight");

    @Test
    void onlyTheEnginesPublicApiIsUsed() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..internal..")
                .check(MODULE);
    }

    @Test
    void onlyTheServerAndTheClientArePublic() {
        assertThat(MODULE.stream().filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC)))
                .extracting(JavaClass::getSimpleName)
                .containsExactlyInAnyOrder("FlightExchangeServer", "Builder", "FlightExchangeClient", "Builder");
    }

    @Test
    void nettyHasOneVersionAndNoNativePartAndIsNotArrowsAllocator() {
        ClassLoader loader = getClass().getClassLoader();

        assertThat(Version.identify().values().stream()
                        .map(Version::artifactVersion)
                        .distinct())
                .hasSize(1);
        assertThat(loader.getResource("META-INF/native")).isNull();
        assertThat(loader.getResource("org/apache/arrow/memory/netty")).isNull();
    }
}
