package dev.sluice.internal.profile;

import java.time.Duration;

/**
 * One stripe of the timeline, for a driver or for several. Time is cut into columns, and the activities in a column are
 * stacked by their shares of it. So spans too short to see keep their weight, and the size does not grow with their number.
 */
final class Lane {
    static final int COLUMNS = 500;
    static final int HEIGHT = 10;

    private final int drivers;
    private final double columnNanos;
    private final long[] nanosByActivity = new long[Activity.ALL.size()];

    /** By activity and column, from 0 to 1. */
    private final double[][] shares = new double[Activity.ALL.size()][COLUMNS];

    Lane(int drivers, Duration extent) {
        this.drivers = drivers;
        this.columnNanos = (double) extent.toNanos() / COLUMNS;
    }

    void add(Activity activity, Duration start, Duration length) {
        int index = Activity.ALL.indexOf(activity);
        if (index < 0) {
            return;
        }
        nanosByActivity[index] += length.toNanos();
        double from = start.toNanos() / columnNanos;
        double to = Math.min(COLUMNS, from + length.toNanos() / columnNanos);
        for (int column = (int) from; column < to; column++) {
            shares[index][column] += (Math.min(to, column + 1) - Math.max(from, column)) / drivers;
        }
    }

    /** Writes a path for each activity that shows, with the first at the bottom. */
    void write(Markup page, String name, int top) {
        double[] stacked = new double[COLUMNS];
        for (int index = 0; index < shares.length; index++) {
            int[] floors = new int[COLUMNS];
            int[] ceilings = new int[COLUMNS];
            for (int column = 0; column < COLUMNS; column++) {
                floors[column] = level(stacked[column]);
                stacked[column] += shares[index][column];
                ceilings[column] = level(stacked[column]);
            }
            String path = rectangles(floors, ceilings, top + HEIGHT);
            if (!path.isEmpty()) {
                Activity activity = Activity.ALL.get(index);
                page.open("path", "class", activity.styleClass(), "d", path)
                        .element(
                                "title",
                                name + ", " + activity.words() + ", "
                                        + Words.time(Duration.ofNanos(nanosByActivity[index])) + " in all")
                        .close();
            }
        }
    }

    private static int level(double share) {
        return (int) Math.round(share * HEIGHT);
    }

    /** Neighbouring columns that are alike make one rectangle. */
    private static String rectangles(int[] floors, int[] ceilings, int bottom) {
        StringBuilder path = new StringBuilder();
        int from = 0;
        for (int to = 1; to <= COLUMNS; to++) {
            if (to == COLUMNS || floors[to] != floors[from] || ceilings[to] != ceilings[from]) {
                if (ceilings[from] > floors[from]) {
                    path.append("M" + from + " " + (bottom - ceilings[from]) + "H" + to + "V" + (bottom - floors[from])
                            + "H" + from + "z");
                }
                from = to;
            }
        }
        return path.toString();
    }
}
