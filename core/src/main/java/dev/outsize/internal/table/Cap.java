package dev.outsize.internal.table;

/**
 * How much of a list is kept: its newest elements, up to both limits.
 *
 * @param elements zero for no limit
 * @param bytes zero for no limit
 */
public record Cap(int elements, long bytes) {
    public static final Cap NONE = new Cap(0, 0);

    public Cap {
        Settings.inRange("keepLast", elements, 0, Integer.MAX_VALUE);
        Settings.inRange("keepBytes", bytes, 0L, Long.MAX_VALUE);
    }

    public boolean isSet() {
        return elements > 0 || bytes > 0;
    }
}
