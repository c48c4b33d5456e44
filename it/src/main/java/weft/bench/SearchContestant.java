package weft.bench;

import weft.bench.bugs.Bug;
import weft.bench.released.ReleasedBug;
import weft.sim.Simulation;
import weft.sim.SimulationReport;

/** Looks for one bug. Prints each run's seed as it begins, and in the end the seed that failed. */
enum SearchContestant {
    EXPLORE,
    PLAIN;

    static final int SEEDS = 1000;

    /** Takes the contestant, "classic" or "released", and the bug. */
    public static void main(String[] args) throws Exception {
        Simulation.Script program = args[1].equals("classic")
                ? Bug.valueOf(args[2]).broken()
                : ReleasedBug.valueOf(args[2]).broken();
        try {
            valueOf(args[0]).search(sim -> {
                IO.println("Running seed " + sim.seed());
                program.run(sim);
            });
        } catch (Exception | AssertionError e) {
            IO.println("Failed at seed " + SimulationReport.of(e).result().seed());
        }
        System.exit(0);
    }

    private void search(Simulation.Script script) throws Exception {
        if (this == EXPLORE) {
            Simulation.explore(SEEDS, script);
        } else {
            for (int seed = 1; seed <= SEEDS; seed++) {
                Simulation.run(seed, script);
            }
        }
    }
}
