package weft.sim.programs;

import static java.time.Duration.ofSeconds;

import reactor.core.publisher.Mono;
import reactor.netty.http.client.HttpClient;
import reactor.netty.http.server.HttpServer;
import weft.sim.Simulation;

/** Both ends use the global event loops, which prefer epoll. The client uses the global pool, and Netty's resolver. */
final class ReactorNettyProgram implements Simulation.Script {
    @Override
    public void run(Simulation sim) throws Exception {
        sim.host(
                "api.test",
                () -> HttpServer.create()
                        .port(8080)
                        .route(routes -> routes.get(
                                "/{question}",
                                (request, response) ->
                                        response.sendString(Mono.just(Calls.answerTo(request.param("question"))))))
                        .bindNow());
        HttpClient client = HttpClient.create().baseUrl("http://api.test:8080");
        Calls.underChaos(
                sim,
                question -> client.get()
                        .uri("/" + question)
                        .responseSingle((_, body) -> body.asString())
                        .timeout(ofSeconds(10))
                        .block());
    }
}
