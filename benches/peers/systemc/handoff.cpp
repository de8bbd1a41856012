// N numbers through an sc_fifo between two threads. DEPTH in the environment is its capacity (default 1).
#include "common.h"

struct Top : sc_module {
    sc_fifo<uint64_t> fifo;
    const uint64_t n;

    SC_HAS_PROCESS(Top);
    Top(sc_module_name, uint64_t n, int depth) : fifo(depth), n(n) {
        SC_THREAD(produce);
        SC_THREAD(consume);
    }

    void produce() {
        for (uint64_t k = 0; k < n; k++) fifo.write(k);
    }

    void consume() {
        uint64_t h = H0;
        for (uint64_t k = 0; k < n; k++) h = fold(h, fifo.read());
        finish(h);
    }
};

int sc_main(int argc, char** argv) {
    uint64_t n = setup(argc, argv);
    const char* depth = std::getenv("DEPTH");
    Top top("top", n, depth ? std::atoi(depth) : 1);
    sc_start();
    return 0;
}
