package dev.outsize.cli.serve;

import java.io.IOException;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.InvocationTargetException;
import java.util.List;
import java.util.function.Consumer;

/** The process's signals, for which Java has no supported API. */
public final class Signals {
    /** A terminal gives Ctrl-C to its whole foreground group, so the program has had that already. */
    private static final String SEND = """
    if [ "$1" = INT ]; then
      set -- "$@" $(ps -o tpgid= -o pgid= -p "$2")
      [ -n "$3" ] && [ "$3" = "$4" ] && exit
    fi
    kill -s "$1" "$2"
    """;

    private Signals() {}

    /** From now on these signals go to the handler, by name, and no longer end the JVM. One that this system lacks is left out. */
    public static void handle(List<String> names, Consumer<String> handler) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            for (String name : names) {
                Consumer<Object> named = received -> handler.accept(name);
                Object proxy = MethodHandleProxies.asInterfaceInstance(
                        handlerType,
                        MethodHandles.publicLookup()
                                .findVirtual(Consumer.class, "accept", MethodType.methodType(void.class, Object.class))
                                .bindTo(named));
                try {
                    signal.getMethod("handle", signal, handlerType)
                            .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
                } catch (InvocationTargetException unknownHere) {
                    // Windows has no HUP or USR1.
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This Java runtime lacks the module jdk.unsupported.", e);
        }
    }

    static void send(String name, Process process) {
        try {
            new ProcessBuilder("/bin/sh", "-c", SEND, "sh", name, Long.toString(process.pid()))
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
        } catch (IOException noShell) {
            process.destroy();
        }
    }
}
