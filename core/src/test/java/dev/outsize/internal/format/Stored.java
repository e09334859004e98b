package dev.outsize.internal.format;

import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.outsize.Codec;
import dev.outsize.Place;
import dev.outsize.UnreadableValueException.Reason;
import dev.outsize.Values;
import dev.outsize.internal.task.Runner;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import software.amazon.awssdk.services.dynamodb.model.AttributeValue;

/** An envelope with the bytes of its parts, packed and read as the client does it, but with no store between. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record Stored(byte[] envelope, byte[] parts) {
    static final int MAXIMUM = 64 << 20;
    static final PartId ID = PartId.create(Instant.EPOCH, new Random(1));

    static Frames frames(AttributeValue value, Codec codec) {
        return Runner.shared().run(Frames.compress(Payload.of(value, MAXIMUM), codec, Frames.Effort.ALWAYS));
    }

    static Stored of(Envelope envelope, byte[] parts) {
        return new Stored(envelope.toValue().b().asByteArray(), parts);
    }

    static Stored inline(AttributeValue value, Codec codec) {
        return of(frames(value, codec).inline(), new byte[0]);
    }

    static Stored outOfRow(AttributeValue value, Codec codec, Place place, PartId id) {
        Frames frames = frames(value, codec);
        int chunk = place == Place.OBJECTS ? 0 : Pointer.MIN_CHUNK;
        Pointer pointer = new Pointer(
                place,
                id,
                frames.storedLength(),
                chunk,
                Payload.of(value, MAXIMUM).hash(),
                "products");
        return of(frames.envelope(pointer), frames.stored().copy(0, frames.storedLength()));
    }

    Envelope parse() {
        return Envelope.parse(Values.binary(envelope));
    }

    AttributeValue read() {
        Envelope parsed = parse();
        parsed.requireAtMost(MAXIMUM);
        return Runner.shared()
                .run(parsed.body()
                        .match(
                                inline -> Frames.unpack(parsed, inline),
                                pointer -> Frames.unpack(parsed, pointer, parts),
                                manifest -> manifest.unpack(parsed, segments(manifest))));
    }

    /** The bytes of a manifest's segments follow each other. */
    private List<byte[]> segments(Manifest manifest) {
        ByteReader in = new ByteReader(parts, 0);
        return manifest.parts().stream()
                .map(part -> in.raw((int) part.storedLength()))
                .toList();
    }

    Reason refusal() {
        return assertThrows(FormatException.class, this::read).reason();
    }
}
