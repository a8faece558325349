package dev.sluice.sql;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class SqlArchitectureTest {
    private static final JavaClasses MODULE = new ClassFileImporter()
            .importUrl(Sql.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void onlyTheEnginesPublicApiIsUsed() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.sluice.internal..")
                .check(MODULE);
    }

    @Test
    void packagesDependOneWay() {
        slices().matching("dev.sluice.(**)").should().beFreeOfCycles().check(MODULE);
    }

    @Test
    void calciteEndsWhereTheAlgebraBegins() {
        noClasses()
                .that()
                .resideInAnyPackage("..algebra", "..subquery", "..optimize", "..lower")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.calcite..")
                .check(MODULE);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(MODULE.stream().map(JavaClass::getPackage).distinct())
                .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
    }
}
