package weft.sim.programs;

import java.net.http.HttpClient;
import weft.sim.Simulation;

/** The JDK's client over TLS, with the JVM's default trust. */
final class JdkHttpsProgram implements Simulation.Script {
    @Override
    public void run(Simulation sim) throws Exception {
        Calls.addHttpHost(sim);
        try (HttpClient client = HttpClient.newHttpClient()) {
            Calls.underChaos(sim, question -> JdkHttpProgram.get(client, "https://api.test/" + question));
        }
    }
}
