package weft.sim.programs;

import static java.util.concurrent.TimeUnit.SECONDS;

import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import weft.sim.Simulation;

/** Jetty's client and Jetty's server. */
final class JettyProgram implements Simulation.Script {
    @Override
    public void run(Simulation sim) throws Exception {
        sim.host("api.test", () -> {
            Server server = new Server(8080);
            server.setHandler(new Answers());
            server.start();
            server.join();
        });
        HttpClient client = new HttpClient();
        client.start();
        Calls.underChaos(
                sim,
                question -> client.newRequest("http://api.test:8080/" + question)
                        .timeout(10, SECONDS)
                        .send()
                        .getContentAsString());
        client.stop();
    }

    private static final class Answers extends Handler.Abstract {
        @Override
        public boolean handle(Request request, Response response, Callback callback) {
            Content.Sink.write(
                    response,
                    true,
                    Calls.answerTo(request.getHttpURI().getPath().substring(1)),
                    callback);
            return true;
        }
    }
}
