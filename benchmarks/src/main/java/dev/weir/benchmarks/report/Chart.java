package dev.weir.benchmarks.report;

import dev.weir.benchmarks.server.Peer;
import java.util.Map;

/** Draws the measures that Weir shares with a peer, as bars in SVG. Each measure has a scale of its own. */
final class Chart {
    private static final int COLUMN = 440;
    private static final int HEADING = 41;
    private static final int ROW = 21;
    private static final int LABEL = 130;
    private static final int BAR = 230;

    private Chart() {}

    static String of(Map<Measure, Map<String, Samples>> figures) {
        StringBuilder panels = new StringBuilder();
        int count = 0;
        int top = 0;
        int bottom = 0;
        for (Map.Entry<Measure, Map<String, Samples>> figure : figures.entrySet()) {
            if (figure.getValue().containsKey(Peer.WEIR.title())
                    && figure.getValue().size() > 1) {
                top = count % 2 == 0 ? bottom : top;
                bottom =
                        Math.max(bottom, top + HEADING + ROW * figure.getValue().size());
                panels.append("<g transform=\"translate(%d %d)\">\n%s</g>\n"
                        .formatted(16 + count % 2 * COLUMN, 28 + top, panel(figure.getKey(), figure.getValue())));
                count++;
            }
        }
        return """
                <svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="sans-serif" font-size="13" fill="#1f2933">
                <rect width="100%%" height="100%%" fill="#fff"/>
                %s</svg>
                """.formatted(2 * COLUMN + 16, bottom + 16, panels);
    }

    private static String panel(Measure measure, Map<String, Samples> subjects) {
        double longest =
                subjects.values().stream().mapToDouble(Samples::median).max().orElseThrow();
        StringBuilder out = new StringBuilder("<text font-weight=\"bold\">%s (%s, %s is better)</text>\n"
                .formatted(measure.title, measure.unit, measure.unit.endsWith("/s") ? "more" : "less"));
        int y = 10;
        for (Map.Entry<String, Samples> subject : subjects.entrySet()) {
            double median = subject.getValue().median();
            long width = Math.max(1, Math.round(BAR * median / longest));
            String colour = subject.getKey().equals(Peer.WEIR.title()) ? "#0b7285" : "#adb5bd";
            out.append(
                    "<text y=\"%d\">%s</text><rect x=\"%d\" y=\"%d\" width=\"%d\" height=\"16\" fill=\"%s\"/><text x=\"%d\" y=\"%d\">%s</text>\n"
                            .formatted(
                                    y + 13,
                                    subject.getKey(),
                                    LABEL,
                                    y,
                                    width,
                                    colour,
                                    LABEL + width + 6,
                                    y + 13,
                                    Report.rounded(median)));
            y += ROW;
        }
        return out.toString();
    }
}
