package weft.sim;

/** Answers the requests of a host that {@link Simulation#httpHost} has made. It may block, as on {@code Weft.sleep}. */
@FunctionalInterface
public interface HttpHandler {
    /** Must reply, or hang up. What it throws fails the simulation, unless it only shows that the client has gone. */
    void handle(ServerExchange exchange) throws Exception;
}
