package dev.outsize.gateway;

/** A request that the gateway turns away before it has done anything. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int status;
    final String code;

    Refusal(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
    }

    static Refusal malformed(String problem) {
        return new Refusal(400, "SerializationException", problem);
    }
}
