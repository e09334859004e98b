package dev.outsize.internal.store;

import dev.outsize.CleanupReport.SkipReason;
import dev.outsize.RequestRefusedException;
import dev.outsize.internal.format.BackLink;
import dev.outsize.internal.format.Invalid;
import dev.outsize.internal.format.ItemKey;
import dev.outsize.internal.table.Homes;
import dev.outsize.internal.table.TableKeys;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/**
 * Decides whether a back-link leads to an item of this table.
 *
 * @param keys null if the table has been dropped
 */
public record Ownership(String name, @Nullable TableKeys keys, Homes homes) {

    /** The key in a back-link that must name this table, because the part is in a place that tables share. */
    public ItemKey keyInOwn(BackLink link) {
        Doubt.unless(link.table().equals(name) && homes.owns(link), SkipReason.OTHER_TABLE);
        return keyIn(link);
    }

    /** The key in a back-link, which must be one that an item of this table can have. */
    public ItemKey keyIn(BackLink link) {

        Doubt.unless(canHave(link.key()), SkipReason.BAD_BACK_LINK);
        return link.key();
    }

    public boolean canHave(ItemKey item) {
        if (keys == null) {
            return true;
        }
        Map<String, AttributeValue> key = keys.toMap(item);
        try {
            return keys.accepts(item)
                    && !keys.isReserved(key)
                    && keys.storableKeyOf(key).equals(item);
        } catch (Invalid | RequestRefusedException emptyOrTooLong) {
            return false;
        }
    }
}
