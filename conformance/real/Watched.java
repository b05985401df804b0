import java.io.*;
import java.nio.file.*;
import java.util.*;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;

/**
 * The stock ResourceManager, which prints each variable of its settings that it expands, and the method that asked.
 * Hadoop looks for a variable among the system properties first, so none of its code is changed for this.
 */
public class Watched {
  /** The argument is a file of the variables' values. */
  public static void main(String[] arguments) throws IOException {
    Properties variables = new Properties();
    try (Reader file = Files.newBufferedReader(Path.of(arguments[0]))) {
      variables.load(file);
    }
    Properties system = new Properties() {
      @Override public String getProperty(String name) {
        if (!variables.containsKey(name)) return super.getProperty(name);
        System.out.println("READ " + name + " " + reader());
        return variables.getProperty(name);
      }
    };
    system.putAll(System.getProperties());
    System.setProperties(system);
    ResourceManager.main(new String[0]);
  }

  private static String reader() {
    return Arrays.stream(new Throwable().getStackTrace())
        .filter(frame -> frame.getClassName().startsWith("org.apache.hadoop.yarn."))
        .map(frame -> frame.getFileName().replace("java", frame.getMethodName()))
        .findFirst().orElse("");
  }
}
