package weft.bench;

/** A graph in layers. Each step needs two of the layer before, and the first layer needs the input, which is step 0. */
record Layers(int depth, int width) {
    static Layers parse(String shape) {
        return new Layers(Integer.parseInt(shape.split("x", 2)[0]), Integer.parseInt(shape.split("x", 2)[1]));
    }

    int steps() {
        return depth * width;
    }

    int left(int step) {
        return Math.max(0, step - width);
    }

    int right(int step) {
        return step <= width ? 0 : step % width == 0 ? step - 2 * width + 1 : step - width + 1;
    }
}
