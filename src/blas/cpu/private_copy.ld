/* OpenBLAS frees its buffers at exit, when queued work may still be using them. */
SECTIONS { /DISCARD/ : { *libopenblas*.a:*(.fini_array*) } } INSERT BEFORE .init_array;
