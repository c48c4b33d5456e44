package weft.sim.hooks;

import static weft.sim.rewrite.Hook.Kind.ENTRY;

import java.lang.management.ManagementFactory;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerDelegate;
import javax.management.NotificationListener;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;
import weft.sim.machine.Machine;
import weft.sim.rewrite.Hook;

/** The JVM's MBean server outlives each run, and would keep in memory all that a run has given it. */
public final class ManagementHooks {
    private interface Undo {
        void run() throws JMException;
    }

    private ManagementHooks() {}

    @Hook(kind = ENTRY, at = "com/sun/jmx/mbeanserver/JmxMBeanServer.registerMBean")
    public static void unregisterAtEnd(@Nullable Machine machine, Object server, Object bean, @Nullable Object name) {
        if (machine != null
                && server instanceof MBeanServer real
                && name instanceof ObjectName given
                && !isServerStarting()
                && !real.isRegistered(given)) {
            atEnd(machine, () -> real.unregisterMBean(given));
        }
    }

    @Hook(kind = ENTRY, at = "javax/management/MBeanServerDelegate.addNotificationListener")
    public static void stopListeningAtEnd(@Nullable Machine machine, Object delegate, Object listener) {
        if (machine != null) {
            atEnd(
                    machine,
                    () -> ((MBeanServerDelegate) delegate).removeNotificationListener((NotificationListener) listener));
        }
    }

    /** The JVM's own beans are registered at the server's first use. */
    private static boolean isServerStarting() {
        return Hooks.isCalledFrom(ManagementFactory.class.getName()::equals);
    }

    private static void atEnd(Machine machine, Undo undo) {
        if (!machine.isInitialising()) {
            machine.afterRun(() -> {
                try {
                    undo.run();
                } catch (JMException | RuntimeException _) {
                    // The program has done so itself, or its bean objects.
                }
            });
        }
    }
}
