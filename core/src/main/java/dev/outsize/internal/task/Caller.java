package dev.outsize.internal.task;

/** One run of a task, with everything that it does side by side. Callers are told apart by identity. */
abstract class Caller {
    final Waits waits = new Waits();

    /** Whether it waits on threads that it already has, and so needs no executor to go on. */
    abstract boolean blocks();

    /** Ends one of its waits, without doing its work on the current thread. */
    abstract void wake(Runnable completion);
}
