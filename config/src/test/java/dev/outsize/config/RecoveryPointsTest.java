package dev.outsize.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecoveryPointsTest {
    @ParameterizedTest
    @CsvSource({
        "http://127.0.0.1:8000, false",
        "http://localstack:4566, false",
        "https://dynamodb.amazonaws.com.localhost, false",
        "https://vpce-1.dynamodb.us-east-1.vpce.amazonaws.com, true",
        "https://dynamodb.cn-north-1.amazonaws.com.cn, true",
        "https://dynamodb.us-east-1.api.aws, true"
    })
    void tellsALocalServerFromAwsByItsHostName(URI endpoint, boolean onAws) {
        assertThat(RecoveryPoints.isOnAws(endpoint)).isEqualTo(onAws);
    }
}
