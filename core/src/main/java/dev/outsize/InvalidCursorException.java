package dev.outsize;

/** A {@link ListPage}'s cursor is damaged, is for another list, or has lost its place. Start again from one of the list's ends. */
public final class InvalidCursorException extends OutsizeException {
    private static final long serialVersionUID = 1L;

    /** Creates the error. */
    public InvalidCursorException(String message) {
        super(message);
    }
}
