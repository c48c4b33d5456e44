package weft.net;

import java.util.concurrent.Callable;
import org.junit.jupiter.api.Nested;
import weft.sim.Simulation;

/**
 * The contract, in a simulation: from its tasklets, and from threads that they start. An override with no annotation takes
 * out a test that does not apply.
 */
class SimulatedContractTest {
    private static void simulate(Caller caller, Callable<?> test) throws Exception {
        Simulation.run(1, _ -> {
            var _ = caller == Caller.TASKLET ? test.call() : caller.call(test);
        });
    }

    @Nested
    class Connecting extends ConnectContractTest {
        @Override
        void perform(Callable<?> test) throws Exception {
            simulate(caller, test);
        }

        /** It means the host's loopback. */
        @Override
        void wildcardAddressMeansTheLocalHost() {}
    }

    @Nested
    class Streaming extends StreamContractTest {
        @Override
        void perform(Callable<?> test) throws Exception {
            simulate(caller, test);
        }
    }

    @Nested
    class Ending extends CloseContractTest {
        @Override
        void perform(Callable<?> test) throws Exception {
            simulate(caller, test);
        }

        /** A simulated close does not linger. */
        @Override
        void lingeringCloseWaitsForTheDataToLeave() {}

        /** The collector has no say. */
        @Override
        void leakedSocketIsClosedByTheCollector() {}
    }

    @Nested
    class Interrupting extends InterruptContractTest {
        @Override
        void perform(Callable<?> test) throws Exception {
            simulate(caller, test);
        }
    }

    @Nested
    class Configuring extends OptionContractTest {
        @Override
        void perform(Callable<?> test) throws Exception {
            simulate(caller, test);
        }
    }
}
