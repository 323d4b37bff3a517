import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.DenseInstance;
import weka.core.Instances;

/** Times a WEKA classifier at its defaults: CrossValidate CLASS PACKED_TABLE... */
public final class CrossValidate {
  private static final int FOLDS = 10;
  private static final double WARM_UP_SECONDS = 4;
  private static final int WARM_UP_ROWS = 2000;

  /**
   * The process's clock counts all threads, but its user and system parts each tick in steps of
   * 10 ms. This thread's clock is exact. Taking the larger lower bound never overcharges WEKA.
   */
  private static final class Stopwatch {
    private static final long PROCESS_ERROR_NANOS = 20_000_000;
    private static final OperatingSystemMXBean PROCESS =
        ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private static final ThreadMXBean THREAD = ManagementFactory.getThreadMXBean();

    private final long processStart = PROCESS.getProcessCpuTime();
    private final long threadStart = THREAD.getCurrentThreadCpuTime();

    double cpuSeconds() {
      long thread = THREAD.getCurrentThreadCpuTime() - threadStart;
      long process = PROCESS.getProcessCpuTime() - processStart;
      return Math.max(thread, process - PROCESS_ERROR_NANOS) / 1e9;
    }
  }

  private record Fold(Instances train, List<Integer> testRows) {}

  private record Table(Instances rows, List<Fold> folds) {}

  public static void main(String[] arguments) throws Exception {
    Class<? extends Classifier> kind = Class.forName(arguments[0]).asSubclass(Classifier.class);
    List<String> paths = List.of(arguments).subList(1, arguments.length);
    warmUp(kind, paths);
    for (String path : paths) {
      Table table = read(path);
      double[] risks = new double[table.rows.size()];
      Stopwatch watch = new Stopwatch();
      for (Fold fold : table.folds) predict(kind, table, fold, risks);
      StringBuilder line = new StringBuilder().append(watch.cpuSeconds());
      for (double risk : risks) line.append(' ').append(risk);
      System.out.println(line);
    }
  }

  /**
   * Lets the just-in-time compiler do its work before anything is timed. It must see tables of
   * many sizes, or it would compile again in the middle of a measurement.
   */
  private static void warmUp(Class<? extends Classifier> kind, List<String> paths)
      throws Exception {
    List<Table> tables = new ArrayList<>();
    for (String path : paths) {
      Table table = read(path);
      if (table.rows.size() > WARM_UP_ROWS && !tables.isEmpty())
        break;
      tables.add(table);
    }
    Stopwatch watch = new Stopwatch();
    for (int round = 0; watch.cpuSeconds() < WARM_UP_SECONDS; ++round) {
      for (Table table : tables) {
        predict(kind, table, table.folds.get(round % FOLDS), new double[table.rows.size()]);
      }
    }
  }

  private static void predict(
      Class<? extends Classifier> kind, Table table, Fold fold, double[] risks) throws Exception {
    Classifier classifier = kind.getConstructor().newInstance();
    classifier.buildClassifier(fold.train);
    for (int row : fold.testRows) {
      risks[row] = classifier.distributionForInstance(table.rows.get(row))[1];
    }
  }

  /** Reads what bench.grid.corpus.pack wrote. */
  private static Table read(String path) throws IOException {
    DoubleBuffer numbers = ByteBuffer.wrap(Files.readAllBytes(Path.of(path))).asDoubleBuffer();
    int metrics = (int) numbers.get();
    ArrayList<Attribute> attributes = new ArrayList<>();
    for (int j = 0; j < metrics; ++j) attributes.add(new Attribute("m" + j));
    attributes.add(new Attribute("label", List.of("clean", "defective")));
    Instances rows = new Instances("table", attributes, 0);
    rows.setClassIndex(metrics);

    List<Fold> folds = new ArrayList<>();
    for (int f = 0; f < FOLDS; ++f) folds.add(new Fold(new Instances(rows, 0), new ArrayList<>()));
    while (numbers.hasRemaining()) {
      double[] values = new double[metrics + 1];
      numbers.get(values);
      DenseInstance row = new DenseInstance(1, values);
      Fold heldOut = folds.get((int) numbers.get());
      heldOut.testRows.add(rows.size());
      rows.add(row);
      for (Fold fold : folds) {
        if (fold != heldOut)
          fold.train.add(row);
      }
    }
    return new Table(rows, folds);
  }
}
