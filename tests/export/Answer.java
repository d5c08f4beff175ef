import java.util.Arrays;
import java.util.Scanner;
import java.util.stream.DoubleStream;

/** Answers each line of standard input: a test vector's call and its arguments. */
public final class Answer {
  private static final BallModel.Tracker TRACKER = new BallModel.Tracker();

  public static void main(String[] arguments) {
    for (Scanner lines = new Scanner(System.in); lines.hasNextLine(); System.out.println()) {
      String[] words = lines.nextLine().split(" ");
      double[] n = Arrays.stream(words).skip(1).mapToDouble(Double::parseDouble).toArray();
      for (double number : answer(words[0], n)) System.out.print(number + " ");
    }
  }

  private static double[] answer(String call, double[] n) {
    if (call.equals("aim")) {
      return part(BallModel.aim(n, part(n, 2, 4), BallModel.KICK_PLAIN, 0), 0, 3);
    }
    if (call.equals("track")) {
      BallModel seen = TRACKER.update(n[0], part(n, 1, 4), n[4]);
      return DoubleStream.concat(Arrays.stream(seen.position()), Arrays.stream(seen.velocity()))
          .toArray();
    }
    BallModel ball = new BallModel(part(n, 0, 3), part(n, 3, 6));
    if (call.equals("intercept")) return ball.intercept(part(n, 6, 8), n[8]);
    return call.equals("at") ? ball.at(n[6]) : new double[] {ball.radius(n[6])};
  }

  private static double[] part(double[] numbers, int first, int end) {
    return Arrays.copyOfRange(numbers, first, end);
  }
}
