package weft.examples;

import java.net.ServerSocket;
import weft.Weft;
import weft.examples.tubes.JobServer;

/** A job server with beanstalkd's protocol, on which a worker can also wait for a tube to change. */
final class TubeServer {
    static final int PORT = 11_300;

    private TubeServer() {}

    static void main(String[] args) throws Exception {
        try (ServerSocket server = Listener.open(new Options(args, "--port", "--listen").withoutWords(), PORT)) {
            IO.println("Jobs are kept in memory only, and are lost when this stops.");
            Weft.run(() -> Listener.serve(server, new JobServer()::serve));
        }
    }
}
