package dev.outsize.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AmountsTest {
    @ParameterizedTest
    @CsvSource({
        "0,PT0S",
        "48H,PT48H",
        "1h30m,PT1H30M",
        "1H30M,PT1H30M",
        "1.5h,PT1H30M",
        "1 hour 5 minutes,PT1H5M",
        "35 days,PT840H",
        "500ms,PT0.5S",
        "PT15M,PT15M",
        "p2d,PT48H",
        "2w,PT336H"
    })
    void readsTimes(String text, Duration time) {
        assertThat(Amounts.time(text)).isEqualTo(time);
    }

    @ParameterizedTest
    @ValueSource(strings = {"30", "6M", "6 months", "1h30", "-1h", "", "h", "P", "P6M", "1,5h"})
    void refusesATimeThatCouldMeanAnother(String text) {
        assertThatThrownBy(() -> Amounts.time(text)).hasMessageContaining("a duration such as");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "4096|4096",
                "128 MB|134217728",
                "128MiB|134217728",
                "1.5kb|1536",
                "10,000|10000",
                "1g|1073741824",
                "12 bytes|12"
            })
    void readsSizes(String text, long bytes) {
        assertThat(Amounts.size(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1,5MB", "10.000", "MB", "-1", "1TB"})
    void refusesASizeThatCouldMeanAnother(String text) {
        assertThatThrownBy(() -> Amounts.size(text)).hasMessageContaining("a size such as");
    }
}
