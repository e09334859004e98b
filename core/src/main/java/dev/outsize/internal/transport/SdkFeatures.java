package dev.outsize.internal.transport;

import dev.outsize.ConfigurationException;
import java.lang.module.ModuleDescriptor;
import software.amazon.awssdk.core.util.VersionInfo;

/**
 * What the application's AWS SDK can do. Outsize is compiled against a recent SDK and runs on older ones, so code that
 * names a newer class or method runs only after one of these checks has passed.
 */
public final class SdkFeatures {
    private static final String OLDEST = "2.25.70";
    private static final String MODEL = "software.amazon.awssdk.services.dynamodb.model.";

    public static final boolean VECTOR_SEARCH = hasClass(MODEL + "SearchVectorsRequest");
    public static final boolean VECTOR_CAPACITY = hasClass(MODEL + "VectorCapacity");

    public static final boolean EXPORT_FILTERS = hasClass(MODEL + "FilterSpecification");
    public static final boolean RETRY_STRATEGIES = hasClass("software.amazon.awssdk.retries.api.RetryStrategy");
    public static final boolean TRANSACTION_RESPONSES =
            hasClass("software.amazon.awssdk.enhanced.dynamodb.model.TransactWriteItemsEnhancedResponse");

    private SdkFeatures() {}

    /** Refuses an SDK that is too old, which would otherwise fail with a linkage error in the middle of some call. */
    public static void requireSupported() {
        String version;
        try {
            // The compiler would replace a plain read of this constant with the version that Outsize was built on.
            version = String.valueOf(VersionInfo.class.getField("SDK_VERSION").get(null));
        } catch (ReflectiveOperationException removedByAShrinker) {
            return;
        }
        requireSupported(version);
    }

    static void requireSupported(String version) {
        if (ModuleDescriptor.Version.parse(version).compareTo(ModuleDescriptor.Version.parse(OLDEST)) < 0) {
            throw new ConfigurationException(
                    "Outsize needs the AWS SDK for Java " + OLDEST + " or later, but the class path has " + version
                            + ". Import a newer software.amazon.awssdk:bom, ahead of any other BOM that sets the SDK's version.");
        }
    }

    private static boolean hasClass(String name) {
        try {
            Class.forName(name, false, SdkFeatures.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
