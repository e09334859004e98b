package dev.outsize.spring.internal;

import dev.outsize.config.Deployment;
import dev.outsize.config.RecoveryPoints;
import dev.outsize.config.ScheduledCleanup;
import org.jspecify.annotations.Nullable;
import org.springframework.context.SmartLifecycle;

/** Runs the shared clean-up schedule while the application does, if {@code outsize.cleanup.every} is set. */
final class CleanupSchedule implements SmartLifecycle {
    private final Clients clients;
    private @Nullable ScheduledCleanup running;

    CleanupSchedule(Clients clients) {
        this.clients = clients;
    }

    @Override
    public synchronized void start() {
        Deployment deployment = clients.properties().deployment();
        if (deployment.cleanupEvery().isPresent()) {
            running = ScheduledCleanup.start(
                    deployment, clients.client(), RecoveryPoints.create(clients.plain(), System.getenv()));
        }
    }

    @Override
    public synchronized void stop() {
        if (running != null) {
            running.close();
            running = null;
        }
    }

    @Override
    public synchronized boolean isRunning() {
        return running != null;
    }
}
