package dev.outsize.internal.cleanup;

import static org.assertj.core.api.Assertions.assertThat;

import dev.outsize.internal.cleanup.Policy.Verdict;
import dev.outsize.internal.format.PartId;
import dev.outsize.internal.store.ListedPart;
import dev.outsize.internal.store.ListedUnit;
import dev.outsize.internal.store.StoredUnit;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Times are hours before the run. The part was written at 1,000. */
class PolicyTest {
    private static final Instant NOW = Instant.parse("2030-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource(textBlock = """
            # in use, marked, retention, table accepted, backup, verdict
            true,     ,  48, 9999,     , LIVE
            true,  100,  48, 9999,     , UNMARK
            true,  100,   0, 9999,     , UNMARK
            false,    ,  48, 9999,     , MARK
            false,  47,  48, 9999,     , WAIT
            false,  48,  48, 9999,     , DELETE
            false,    ,   0, 9999,     , DELETE
            false, 100,  48,   47,     , WAIT
            false, 100,  48, 9999,  500, KEEP_FOR_BACKUP
            false, 100,  48, 9999,   99, DELETE
            false, 100,  48, 9999, 2000, DELETE
            false, 100,  48,   60,   80, KEEP_FOR_BACKUP
            """)
    void aPartGoesOnlyOnceNothingCanNeedIt(
            boolean inUse, Integer marked, int retention, int accepted, Integer backup, Verdict verdict) {
        PartId id = PartId.create(ago(999), new Random(0));
        ListedPart<String> part = new ListedPart<>("part", id);
        if (marked != null) {
            part.add(new ListedUnit<>(new StoredUnit<>("part", "", 0, null), id, new ListedUnit.Mark(ago(marked))));
        }
        Backups backups =
                new Backups(new TreeSet<>(backup == null ? List.of() : List.of(ago(backup))), new TreeSet<>());

        assertThat(new Policy(NOW, Duration.ofHours(retention), false, ago(accepted), backups).decide(inUse, part))
                .isEqualTo(verdict);
    }

    @ParameterizedTest
    @CsvSource({"-1, false, true", "5, false, true", "6, false, false", "-1, true, false"})
    void aLeaseCountsForFiveMinutesPastItsEndUnlessWritersAreStopped(int minutesAgo, boolean stopped, boolean leased) {
        PartId id = PartId.create(NOW.minusSeconds(60L * minutesAgo), new Random(0));

        assertThat(new Policy(NOW, Duration.ZERO, stopped, Instant.EPOCH, Backups.NONE).isLeased(id))
                .isEqualTo(leased);
    }

    private static Instant ago(int hours) {
        return NOW.minus(Duration.ofHours(hours));
    }
}
