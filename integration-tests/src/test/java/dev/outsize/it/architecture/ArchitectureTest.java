package dev.outsize.it.architecture;

import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.core.domain.properties.HasOwner.Predicates.With.owner;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.outsize.internal.format.Envelope;
import dev.outsize.internal.format.Marks;
import dev.outsize.internal.format.ObjectNames;
import dev.outsize.internal.format.PartRow;
import dev.outsize.internal.transport.BlobBucket;
import dev.outsize.internal.transport.Bucket;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The direction of dependencies, as {@code docs/architecture.md} gives it. */
class ArchitectureTest {
    private static final String SDK_INTERNAL = "software.amazon.awssdk.annotations.SdkInternalApi";
    private static final String INTERNAL = "dev.outsize.internal..";
    private static final String[] CORE = {"dev.outsize", "dev.outsize.maintenance", INTERNAL};
    private static final List<String> ROWS = List.of(
            "client",
            "dialect",
            "cleanup maintenance",
            "write",
            "read",
            "exchange",
            "foreign alarm job",
            "value",
            "blob plan",
            "parts",
            "store",
            "expression",
            "table",
            "memory",
            "transport",
            "format",
            "task");
    private static final JavaClasses LIBRARY = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("dev.outsize");

    @Test
    void modulesDependOneWay() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("compression")
                .definedBy("dev.outsize.compression")
                .layer("core")
                .definedBy(CORE)
                .layer("s3-offload")
                .definedBy("dev.outsize.s3")
                .layer("testkit")
                .definedBy("dev.outsize.testkit")
                .whereLayer("compression")
                .mayNotAccessAnyLayer()
                .whereLayer("core")
                .mayOnlyAccessLayers("compression")
                .whereLayer("s3-offload")
                .mayOnlyAccessLayers("core")
                .whereLayer("testkit")
                .mayNotAccessAnyLayer()
                .check(LIBRARY);
    }

    @Test
    void internalPackagesHaveNoCycle() {
        slices().matching("dev.outsize.internal.(*)..")
                .should()
                .beFreeOfCycles()
                .check(LIBRARY);
    }

    @Test
    void anInternalPackageUsesOnlyTheRowsBelowIt() {
        List<String> above = new ArrayList<>();
        for (String row : ROWS) {
            List<String> packages = Stream.of(row.split(" "))
                    .map(name -> "dev.outsize.internal." + name + "..")
                    .toList();
            above.addAll(packages);
            for (String each : packages) {
                noClasses()
                        .that()
                        .resideInAPackage(each)
                        .should()
                        .dependOnClassesThat()
                        .resideInAnyPackage(above.stream()
                                .filter(other -> !other.equals(each))
                                .toArray(String[]::new))
                        .check(LIBRARY);
            }
        }
    }

    @Test
    void formatPlanAndExpressionsSendNoRequest() {
        noClasses()
                .that()
                .resideInAnyPackage("..internal.format", "..internal.plan", "..internal.expression")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("..internal.transport", "..internal.store..")
                .check(LIBRARY);
    }

    @Test
    void onlyTheStoresKnowWhereAPartLives() {
        noClasses()
                .that(resideInAPackage(INTERNAL)
                        .and(resideOutsideOfPackages("..internal.store..", "..internal.parts", "..internal.format")))
                .should()
                .dependOnClassesThat(belongToAnyOf(ObjectNames.class, Marks.class))
                .orShould()
                .callMethodWhere(target(owner(equivalentTo(PartRow.class))))
                .check(LIBRARY);
    }

    /** An {@code S3Link} leads to an object that is no part, in somebody else's bucket. */
    @Test
    void onlyTheStoresSendRequestsToTheBucket() {
        noClasses()
                .that(resideInAPackage(INTERNAL)
                        .and(resideOutsideOfPackages(
                                "..internal.store..", "..internal.transport", "..internal.foreign")))
                .should()
                .callMethodWhere(target(owner(equivalentTo(Bucket.class).or(equivalentTo(BlobBucket.class)))))
                .check(LIBRARY);
    }

    @Test
    void jobsFindAValuesPartsWithoutAskingWhatKindOfBodyItHas() {
        assertThat(LIBRARY
                        .that(resideInAnyPackage(
                                "..internal.cleanup",
                                "..internal.maintenance",
                                "..internal.store..",
                                "..internal.parts"))
                        .stream()
                        .flatMap(type -> type.getInstanceofChecks().stream()))
                .isNotEmpty()
                .noneMatch(check -> check.getRawType().isAssignableTo(Envelope.Body.class));
    }

    @Test
    void compressionKnowsNothingOfAws() {
        noClasses()
                .that()
                .resideInAPackage("dev.outsize.compression")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("software.amazon..")
                .check(LIBRARY);
    }

    @Test
    void onlyOneClassNeedsTheOptionalCaffeine() {
        noClasses()
                .that()
                .haveNameNotMatching(".*\\.CaffeinePartCache(\\$.*)?")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.github.benmanes..")
                .check(LIBRARY);
    }

    @Test
    void nothingUsesTheSdksInternals() {
        noClasses()
                .should()
                .dependOnClassesThat(
                        resideInAPackage("software.amazon..internal..").or(annotatedWith(SDK_INTERNAL)))
                .orShould()
                .accessTargetWhere(target(annotatedWith(SDK_INTERNAL)))
                .check(LIBRARY);
    }

    @Test
    void publicSignaturesNameNoInternalType() {
        var api = resideInAnyPackage("dev.outsize", "dev.outsize.maintenance", "dev.outsize.s3");
        var members = LIBRARY.stream()
                .filter(api)
                .filter(ArchitectureTest::isPublic)
                .flatMap(type -> type.getMembers().stream())
                .filter(ArchitectureTest::isExposed);

        assertThat(members)
                .isNotEmpty()
                .filteredOn(member -> member.getAllInvolvedRawTypes().stream().anyMatch(resideInAPackage(INTERNAL)))
                .isEmpty();
    }

    private static boolean isPublic(JavaClass type) {
        return type.getModifiers().contains(JavaModifier.PUBLIC)
                && type.getEnclosingClass().map(ArchitectureTest::isPublic).orElse(true);
    }

    private static boolean isExposed(JavaMember member) {
        return member.getModifiers().contains(JavaModifier.PUBLIC)
                || member.getModifiers().contains(JavaModifier.PROTECTED);
    }
}
