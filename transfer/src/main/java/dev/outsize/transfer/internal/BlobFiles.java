package dev.outsize.transfer.internal;

import static java.util.Objects.requireNonNull;

import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.internal.blob.Content;
import dev.outsize.internal.format.FormatException;
import dev.outsize.internal.format.Printable;
import dev.outsize.internal.format.Sha256;
import dev.outsize.internal.maintenance.BlobContent;
import dev.outsize.internal.task.Task;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;
import software.amazon.awssdk.services.s3.model.S3Exception;

/** Finds a blob's bytes by the description that a line has of it. */
final class BlobFiles {
    private BlobFiles() {}

    static boolean isDescription(AttributeValue value) {
        return value.m().keySet().equals(BlobContent.DESCRIPTION)
                && text(value, "sha256").matches("[0-9a-f]{64}");
    }

    static String text(AttributeValue description, String field) {
        AttributeValue value = requireNonNull(description.m().get(field));
        return Objects.requireNonNullElse(value.s(), String.valueOf(value.n()));
    }

    static BlobContent content(AttributeValue description, Folder folder, String name) {
        Sha256 hash = new Sha256(text(description, "sha256"));
        return new BlobContent(
                Content.checkedHead(Long.parseLong(text(description, "size")), text(description, "contentType")),
                hash,
                (offset, length) -> Task.blocking(() -> read(folder, name, offset, length)),
                found -> {
                    if (!found.equals(hash)) {
                        throw unreadable(Reason.ALTERED_PART, folder, name, "fails its SHA-256 check");
                    }
                });
    }

    private static byte[] read(Folder folder, String name, long offset, int length) {
        try (InputStream in = folder.open(name, offset, length)
                .orElseThrow(() -> unreadable(Reason.MISSING_PART, folder, name, "is missing"))) {
            byte[] bytes = new byte[length];
            if (in.readNBytes(bytes, 0, length) < length) {
                throw unreadable(Reason.TRUNCATED_PART, folder, name, "is cut short");
            }
            return bytes;
        } catch (S3Exception refused) {
            if (refused.statusCode() >= 500 || refused.isThrottlingException() || refused.statusCode() == 400) {
                throw refused;
            }
            throw unreadable(Reason.MISSING_PART, folder, name, "cannot be read (HTTP " + refused.statusCode() + ")");
        } catch (IOException e) {
            throw Backup.failed(e);
        }
    }

    private static FormatException unreadable(Reason reason, Folder folder, String name, String problem) {
        return new FormatException(
                reason,
                "Its blob " + Printable.quote(folder.describe(name)) + " " + problem
                        + ". Import it from a whole backup.");
    }
}
