import java.net.InetSocketAddress;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Jetty;
import weft.Weft;
import weft.http.*;
import weft.sim.*;

/** Asks the application's own Jetty server with its own client and with ours, and then a simulated host over HTTP/2. */
class BesideJetty {
    void main() throws Exception {
        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        HttpClient client = new HttpClient();
        server.addBean(client);
        server.start();
        try {
            IO.println(Jetty.VERSION + " " + Weft.run(() -> client.GET(server.getURI()).getStatus()));
            ask(server.getURI().toString());
        } finally {
            server.stop();
        }
        Simulation.run(1, sim -> {
            sim.httpHost("api.test", exchange -> exchange.reply(200, "hello"));
            ask("https://api.test");
        });
    }

    void ask(String url) throws Exception {
        try (Fetcher http = Fetcher.builder().proxy("").build()) {
            Response response = http.get(url);
            IO.println(response.status() + " " + response.trail().protocol());
        }
    }
}
