package dev.sluice.bench.figures;

import java.io.Writer;
import java.util.List;
import java.util.Locale;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * Draws panels of bars side by side, all on one scale and with a line at 1. It has no background, and its colours are
 * mid-tones that show on light and dark pages. Used once, by one thread.
 */
final class RatioChart {
    private static final String INK = "#768390";
    private static final String FASTER = "#3b82c4";
    private static final String SLOWER = "#d9772b";
    private static final int CHARACTER_WIDTH = 7;
    private static final int ROW_HEIGHT = 18;
    private static final int BAR_HEIGHT = 12;
    private static final int LONGEST_BAR = 240;
    private static final int VALUE_WIDTH = 50;
    private static final int GAP = 6;
    private static final int TOP = 2 * ROW_HEIGHT + GAP;

    private final XMLStreamWriter svg;
    private final double unit;

    record Bar(String name, double ratio) {}

    private RatioChart(XMLStreamWriter svg, double unit) {
        this.svg = svg;
        this.unit = unit;
    }

    static void write(List<List<Bar>> panels, Writer out) throws XMLStreamException {
        double largest =
                panels.stream().flatMap(List::stream).mapToDouble(Bar::ratio).reduce(1, Math::max);
        new RatioChart(XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out), LONGEST_BAR / largest)
                .draw(panels);
    }

    private void draw(List<List<Bar>> panels) throws XMLStreamException {
        int rows = panels.stream().mapToInt(List::size).reduce(0, Math::max);
        svg.writeStartElement("svg");
        svg.writeDefaultNamespace("http://www.w3.org/2000/svg");
        number("width", panels.stream().mapToInt(RatioChart::width).sum());
        number("height", TOP + rows * ROW_HEIGHT);
        svg.writeAttribute("font-family", "sans-serif");
        number("font-size", BAR_HEIGHT);
        svg.writeAttribute("fill", INK);
        text(0, GAP, "start", "Sluice's time over DuckDB's. Shorter is faster.");
        int left = 0;
        for (List<Bar> panel : panels) {
            drawPanel(panel, left + nameWidth(panel));
            left += width(panel);
        }
        svg.writeEndElement();
        svg.flush();
    }

    private void drawPanel(List<Bar> bars, int zero) throws XMLStreamException {
        for (int row = 0; row < bars.size(); row++) {
            Bar bar = bars.get(row);
            int top = TOP + row * ROW_HEIGHT;
            text(zero - GAP, top, "end", bar.name());
            rectangle(zero, top, bar.ratio() * unit, BAR_HEIGHT, bar.ratio() <= 1 ? FASTER : SLOWER);
            text(
                    zero + Math.max(1, bar.ratio()) * unit + GAP,
                    top,
                    "start",
                    String.format(Locale.ROOT, "%.2f", bar.ratio()));
        }
        text(zero + unit, TOP - ROW_HEIGHT, "middle", "DuckDB");
        rectangle(zero + unit, TOP - GAP / 2, 1, bars.size() * ROW_HEIGHT, INK);
    }

    private void rectangle(double left, int top, double width, int height, String colour) throws XMLStreamException {
        svg.writeEmptyElement("rect");
        number("x", left);
        number("y", top);
        number("width", width);
        number("height", height);
        svg.writeAttribute("fill", colour);
    }

    private void text(double x, int top, String anchor, String text) throws XMLStreamException {
        svg.writeCharacters("\n");
        svg.writeStartElement("text");
        number("x", x);
        number("y", top + BAR_HEIGHT - 2);
        svg.writeAttribute("text-anchor", anchor);
        svg.writeCharacters(text);
        svg.writeEndElement();
    }

    private void number(String attribute, double value) throws XMLStreamException {
        svg.writeAttribute(attribute, Long.toString(Math.round(value)));
    }

    private static int width(List<Bar> panel) {
        return nameWidth(panel) + LONGEST_BAR + VALUE_WIDTH;
    }

    private static int nameWidth(List<Bar> panel) {
        return CHARACTER_WIDTH
                        * panel.stream().mapToInt(bar -> bar.name().length()).reduce(0, Math::max)
                + 2 * GAP;
    }
}
