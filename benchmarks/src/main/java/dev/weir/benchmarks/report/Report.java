package dev.weir.benchmarks.report;

import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The figures of one run, as Markdown. */
public final class Report {
    private final Map<Measure, Map<String, Samples>> figures = new EnumMap<>(Measure.class);
    private final Set<Measure> alternated = EnumSet.noneOf(Measure.class);
    private final List<String> notes = new ArrayList<>();
    private final PrintWriter progress;

    public Report(PrintWriter progress) {
        this.progress = progress;
    }

    public void add(Measure measure, String subject, List<Double> values) {
        figures.computeIfAbsent(measure, _ -> new LinkedHashMap<>()).put(subject, new Samples(values));
        progress.println(measure.title + ", " + subject + ": "
                + values.stream().map(Report::rounded).collect(Collectors.joining("  ")) + " " + measure.unit);
    }

    /** Adds subjects that took turns, so that their rounds can be compared one by one. */
    public void addAlternated(Measure measure, Map<String, List<Double>> rounds) {
        alternated.add(measure);
        rounds.forEach((subject, values) -> add(measure, subject, values));
    }

    /** Says what a reader of the figures has to know, now and under the tables. */
    public void note(String sentence) {
        notes.add(sentence);
        progress.println(sentence);
    }

    public void leaveOut(String workload, String need) {
        progress.println("SKIPPING " + workload + ", which needs " + need);
    }

    public String markdown() {
        StringBuilder out =
                new StringBuilder("| Measure | Of | Median | Lowest | Highest |\n| --- | --- | ---: | ---: | ---: |\n");
        figures.forEach((measure, subjects) -> {
            String title = measure.title + " (" + measure.unit + ")";
            for (Map.Entry<String, Samples> figure : subjects.entrySet()) {
                Samples samples = figure.getValue();
                row(
                        out,
                        title,
                        figure.getKey(),
                        rounded(samples.median()),
                        rounded(samples.lowest()),
                        rounded(samples.highest()));
                title = "";
            }
        });
        out.append("\n| Measure | Ratio of | Is | Lowest | Highest | Target | Met |\n")
                .append("| --- | --- | ---: | ---: | ---: | --- | --- |\n");
        Target.ALL.forEach(target -> row(out, target));
        notes.forEach(note -> out.append('\n').append(note).append('\n'));
        return out.toString();
    }

    private void row(StringBuilder out, Target target) {
        Samples own = figures.getOrDefault(target.measure(), Map.of()).get(target.subject());
        if (own == null) {
            return;
        }
        if (target.other() == null) {
            row(out, target, target.subject() + ", in " + target.measure().unit, own.median(), own);
            return;
        }
        Samples other = figures.getOrDefault(target.yardstick(), Map.of()).get(target.other());
        if (other != null) {
            boolean together = target.yardstick() == target.measure();
            row(
                    out,
                    target,
                    target.subject() + " to " + target.other()
                            + (together ? "" : " (" + target.yardstick().title + ")"),
                    own.median() / other.median(),
                    together && alternated.contains(target.measure()) ? own.over(other) : null);
        }
    }

    private static void row(StringBuilder out, Target target, String of, double value, @Nullable Samples spread) {
        row(
                out,
                target.measure().title,
                of,
                rounded(value),
                spread == null ? "" : rounded(spread.lowest()),
                spread == null ? "" : rounded(spread.highest()),
                (target.atLeast() ? "≥ " : "≤ ") + rounded(target.goal()),
                target.isMetBy(value) ? "yes" : "**no**");
    }

    public String chart() {
        return Chart.of(figures);
    }

    private static void row(StringBuilder out, String... cells) {
        out.append("| ").append(String.join(" | ", cells)).append(" |\n");
    }

    /** Three digits are more than any machine repeats. */
    static String rounded(double value) {
        return new DecimalFormat("#,##0.###", DecimalFormatSymbols.getInstance(Locale.ROOT))
                .format(BigDecimal.valueOf(value).round(new MathContext(3)));
    }
}
