package dev.outsize.it.blob;

import static dev.outsize.it.blob.Album.noise;
import static dev.outsize.it.blob.Album.png;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.outsize.Blob;
import dev.outsize.RequestRefusedException;
import dev.outsize.UnreadableValueException;
import dev.outsize.testkit.Fault;
import dev.outsize.testkit.FaultProxy;
import dev.outsize.testkit.Gate;
import dev.outsize.testkit.LocalServersExtension;
import java.awt.image.BufferedImage;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.URL;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.FutureTask;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ExtendWith(LocalServersExtension.class)
@ParameterizedClass(name = "async: {0}")
@ValueSource(booleans = {false, true})
class BlobReadTest {
    private final byte[] data = noise(50_000);
    private final boolean async;
    private final Album album;

    @TempDir
    private Path folder;

    BlobReadTest(boolean async) {
        this.async = async;
        album = new Album(async);
    }

    @AfterEach
    void close() {
        album.close();
    }

    @Test
    void readingTheItemGivesTheSizeAndTypeAndFetchesNothing() {
        album.put(Photo.of("a", Blob.fromBytes(data, "text/plain; charset=utf-8")));
        album.recorder.clear();

        Blob image = album.get("a").getImage();

        assertThat(image.size()).isEqualTo(data.length);
        assertThat(image.contentType()).isEqualTo("text/plain; charset=utf-8");
        assertThat(album.recorder.operations()).containsExactly("GetItem");
    }

    @Test
    void aRangeIsCutOffAtTheEnd() {
        Blob image = album.store("a", png(data));

        for (int[] range : new int[][] {
            {0, 0}, {0, 1}, {1, 7}, {0, 50_000}, {49_999, 1}, {49_999, 2}, {50_000, 1}, {1, Integer.MAX_VALUE}
        }) {
            int end = (int) Math.min(data.length, (long) range[0] + range[1]);
            assertThat(album.read(image, range[0], range[1]))
                    .as(Arrays.toString(range))
                    .isEqualTo(Arrays.copyOfRange(data, range[0], end));
        }
    }

    @Test
    void aRangeOutsideTheBlobIsRefused() {
        Blob image = album.store("a", png(data));

        assertThatThrownBy(() -> album.read(image, data.length + 1, 1)).isInstanceOf(RequestRefusedException.class);
        assertThatThrownBy(() -> album.read(image, -1, 1)).isInstanceOf(RequestRefusedException.class);
        assertThatThrownBy(() -> album.read(image, 0, -1)).isInstanceOf(RequestRefusedException.class);
    }

    @Test
    void aDownloadReplacesTheFile() throws IOException {
        Path file = Files.writeString(folder.resolve("image"), "old");

        album.download(album.store("a", png(data)), file);

        assertThat(file).hasBinaryContent(data);
        assertThat(folder.toFile().list()).containsExactly("image");
    }

    @ParameterizedTest
    @ValueSource(strings = {"altered", "truncated", "emptied", "lengthened", "missing"})
    void aDamagedObjectFailsEveryWholeReadAndLeavesNoFile(String damage) throws IOException {
        Blob image = album.store("a", png(data));
        Path old = Files.writeString(folder.resolve("old"), "old");
        byte[] altered = data.clone();
        altered[25_000] ^= 1;
        switch (damage) {
            case "altered" -> album.overwrite(altered);
            case "truncated" -> album.overwrite(Arrays.copyOf(data, data.length - 1));
            case "emptied" -> album.overwrite(new byte[0]);
            case "lengthened" -> album.overwrite(Arrays.copyOf(data, data.length + 1));
            default -> album.loseObjects();
        }

        assertThatThrownBy(() -> album.contents(image))
                .isInstanceOf(UnreadableValueException.class)
                .hasMessageContaining("image");
        for (int length : new int[] {data.length, Integer.MAX_VALUE}) {
            assertThatThrownBy(() -> album.read(image, 0, length)).isInstanceOf(UnreadableValueException.class);
        }
        assertThatThrownBy(() -> album.download(image, old)).isInstanceOf(UnreadableValueException.class);
        assertThatThrownBy(() -> album.download(image, folder.resolve("new")))
                .isInstanceOf(UnreadableValueException.class);
        assertThat(folder.toFile().list()).containsExactly("old");
        assertThat(old).hasContent("old");
        assertThat(album.other().maintenance(album.name).verify().run().problemCount())
                .isEqualTo(1);
    }

    @Test
    void rangesInOrderAreCheckedAtTheEndAndARetryDoesNotPassTheDamage() {
        Blob image = album.store("a", png(data));
        byte[] altered = data.clone();
        altered[25_000] ^= 1;
        album.overwrite(altered);

        album.read(image, 0, 20_000);
        album.read(image, 19_000, 21_000);
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatThrownBy(() -> album.read(image, 40_000, 20_000))
                    .isInstanceOf(UnreadableValueException.class)
                    .hasMessageContaining("SHA-256");
        }

        album.overwrite(data);
        album.read(image, 0, 20_000);
        album.read(image, 45_000, 5_000);
        album.read(image, 19_000, 21_000);
        assertThat(album.read(image, 40_000, 20_000)).isEqualTo(Arrays.copyOfRange(data, 40_000, 50_000));
    }

    @Test
    void aDownloadThatIsCancelledOrInterruptedLeavesNoFile() throws Exception {
        Gate gate = new Gate();
        try (FaultProxy proxy = FaultProxy.forS3(album.servers);
                Album slow = new Album(async, proxy)) {
            Blob image = slow.store("a", png(data));
            proxy.always("GetObject", Fault.hold(gate));
            Path file = folder.resolve("image");

            var download = image.downloadToAsync(file);
            gate.awaitArrivals(1);
            download.cancel(true);
            assertThat(folder).isEmptyDirectory();

            var blocking = new FutureTask<>(() -> image.downloadTo(file), null);
            Thread thread = new Thread(blocking);
            thread.start();
            gate.awaitArrivals(2);
            thread.interrupt();
            gate.release();
            thread.join();
            assertThat(folder.toFile().list()).isSubsetOf("image");
        }
    }

    @Test
    void aRangeOfATruncatedOrMissingObjectFails() {
        Blob image = album.store("a", png(data));

        album.overwrite(Arrays.copyOf(data, 100));
        assertThatThrownBy(() -> album.read(image, 90, 20)).isInstanceOf(UnreadableValueException.class);
        assertThatThrownBy(() -> album.read(image, 200, 20)).isInstanceOf(UnreadableValueException.class);
        album.loseObjects();
        assertThatThrownBy(() -> album.read(image, 0, 20)).isInstanceOf(UnreadableValueException.class);
    }

    @Test
    void aPresignedUrlGivesAPlainHttpClientTheImageAndItsType() throws Exception {
        ByteArrayOutputStream picture = new ByteArrayOutputStream();
        ImageIO.write(new BufferedImage(64, 48, BufferedImage.TYPE_INT_RGB), "png", picture);
        Blob image = album.store("a", png(picture.toByteArray()));
        album.recorder.clear();

        URL url = image.presignedUrl(Duration.ofMinutes(5));

        assertThat(url).hasAuthority(album.servers.s3Endpoint().getAuthority()).hasParameter("X-Amz-Expires", "300");
        assertThat(album.recorder.operations()).isEmpty();
        var response = HttpClient.newHttpClient()
                .send(HttpRequest.newBuilder(url.toURI()).build(), HttpResponse.BodyHandlers.ofByteArray());
        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.headers().firstValue("Content-Type")).hasValue("image/png");
        assertThat(response.body()).isEqualTo(picture.toByteArray());
    }
}
