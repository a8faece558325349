package dev.sluice;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sluice.internal.memory.Memory;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.sluice");

    @Test
    void packagesDependOneWay() {
        slices().matching("dev.(**)").should().beFreeOfCycles().check(LIBRARY);
    }

    @Test
    void noPackageSpansTwoModules() {
        Map<String, Set<String>> modulesByPackage = LIBRARY.stream()
                .collect(groupingBy(JavaClass::getPackageName, mapping(ArchitectureTest::moduleOf, toSet())));

        assertThat(modulesByPackage).hasSizeGreaterThan(10);
        assertThat(modulesByPackage)
                .allSatisfy((name, modules) -> assertThat(modules).as(name).hasSize(1));
    }

    @Test
    void everyPackageIsNullMarked() {
        assertThat(LIBRARY.stream().map(JavaClass::getPackage).distinct())
                .allMatch(declared -> declared.isAnnotatedWith(NullMarked.class));
    }

    @Test
    void oneClassTouchesRawMemory() {
        noClasses()
                .that()
                .doNotBelongToAnyOf(Memory.class)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("org.apache.arrow.memory.util.MemoryUtil|sun.misc.Unsafe")
                .check(LIBRARY);
    }

    @Test
    void noPublicSignatureNamesAnInternalType() {
        List<JavaMember> exported = LIBRARY.stream()
                .filter(type -> !isInternal(type) && type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> type.getMembers().stream())
                .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC)
                        || member.getModifiers().contains(JavaModifier.PROTECTED))
                .toList();

        assertThat(exported)
                .isNotEmpty()
                .noneMatch(member -> member.getAllInvolvedRawTypes().stream().anyMatch(ArchitectureTest::isInternal));
    }

    @Test
    void noPublicTypeExtendsAnInternalOne() {
        assertThat(LIBRARY.stream()
                        .filter(type -> !isInternal(type) && type.getModifiers().contains(JavaModifier.PUBLIC)))
                .isNotEmpty()
                .noneMatch(
                        type -> type.getAllClassesSelfIsAssignableTo().stream().anyMatch(ArchitectureTest::isInternal));
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().startsWith("dev.sluice.internal");
    }

    private static String moduleOf(JavaClass type) {
        return type.getSource().orElseThrow().getUri().toString().replaceAll("/dev/sluice/(?!.*/dev/sluice/).*", "");
    }
}
