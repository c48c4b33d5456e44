package weft.sim.programs;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.http.HttpClient;
import org.apache.catalina.startup.Tomcat;
import weft.sim.Simulation;

/** A servlet in an embedded Tomcat. */
final class TomcatProgram implements Simulation.Script {
    @Override
    public void run(Simulation sim) throws Exception {
        sim.host("api.test", () -> {
            Tomcat tomcat = new Tomcat();
            tomcat.setBaseDir("target/tomcat");
            tomcat.getConnector();
            Tomcat.addServlet(tomcat.addContext("", null), "answers", new Answers())
                    .addMapping("/*");
            tomcat.start();
        });
        HttpClient client = HttpClient.newHttpClient();
        Calls.underChaos(sim, question -> JdkHttpProgram.get(client, "http://api.test:8080/" + question));
    }

    private static final class Answers extends HttpServlet {
        private static final long serialVersionUID = 1;

        @Override
        protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
            response.getWriter().print(Calls.answerTo(request.getPathInfo().substring(1)));
        }
    }
}
