package weft.sim.programs;

import com.github.fppt.jedismock.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.api.sync.RedisCommands;
import java.util.Objects;
import weft.sim.Simulation;

/** One Lettuce connection, which reconnects by itself, to jedis-mock's server. */
final class LettuceProgram implements Simulation.Script {
    @Override
    public void run(Simulation sim) throws Exception {
        sim.host("redis.test", () -> RedisServer.newRedisServer(6379).start());
        RedisClient client = RedisClient.create("redis://redis.test");
        RedisCommands<String, String> redis =
                Calls.eventually(sim, () -> client.connect().sync());
        Calls.underChaos(sim, question -> {
            redis.set(question, Calls.answerTo(question));
            return Objects.requireNonNull(redis.get(question), "lost in a crash");
        });
    }
}
