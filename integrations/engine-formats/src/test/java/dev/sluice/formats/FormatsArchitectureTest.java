package dev.sluice.formats;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class FormatsArchitectureTest {
    private static final JavaClasses MODULE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.sluice.formats");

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
    void hadoopIsNeitherUsedNorOnTheClassPath() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..hadoop..")
                .check(MODULE);
        assertThatThrownBy(() -> Class.forName("org.apache.hadoop.conf.Configuration"))
                .isInstanceOf(ClassNotFoundException.class);
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(MODULE.stream().map(JavaClass::getPackage).distinct())
                .allMatch(declared -> declared.isAnnotatedWith(NullMarked.class));
    }

    @Test
    void noPublicSignatureNamesAnInternalType() {
        List<JavaMember> exported = MODULE.stream()
                .filter(type -> !isInternal(type) && type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
                .toList();

        assertThat(exported)
                .isNotEmpty()
                .noneMatch(member ->
                        member.getAllInvolvedRawTypes().stream().anyMatch(FormatsArchitectureTest::isInternal));
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().contains(".internal");
    }
}
