package weft.sim.http;

/** Answers requests. What it throws fails the host. */
public interface Service {
    void serve(Incoming request, Responder responder, Peer peer) throws Exception;
}
