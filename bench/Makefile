# The programs that Ovid is measured against. scripts/bench runs this from the root of the checkout.
OUT = build/bench
FLAGS = -O2 -Wall -Wextra -Werror -ffp-contract=off -D_GNU_SOURCE
# Everyone calls the same compiled subject, so nobody's compiler can inline it.
SUBJECT = -L$(OUT) -lsubject '-Wl,-rpath,$$ORIGIN'

all: $(addprefix $(OUT)/,meter empty sin qsort sort pipe rapidcheck library libsampler.so)

$(OUT)/libsubject.so: bench/subjects/subject.c bench/subjects/subject.h
	$(CC) $(FLAGS) -shared -fPIC $< -o $@

$(OUT)/libsampler.so: bench/subjects/sampler.c
	$(CC) $(FLAGS) -shared -fPIC $< -lm -o $@

$(OUT)/meter: bench/meter.c
	$(CC) $(FLAGS) $< -o $@

$(OUT)/library: bench/library.c include/ovid.h $(OUT)/libsubject.so
	$(CC) $(FLAGS) -Iinclude $< $(SUBJECT) -Lbuild -lovid '-Wl,-rpath,$$ORIGIN/..' -lm -o $@

$(OUT)/empty: bench/bare/empty.c
	$(CC) $(FLAGS) $< -o $@

$(OUT)/%: bench/bare/%.c $(wildcard bench/bare/*.h) $(OUT)/libsubject.so
	$(CC) $(FLAGS) $< $(SUBJECT) -lm -o $@

$(OUT)/rapidcheck: bench/peers/rapidcheck.cpp bench/bare/spawn_sort.h $(OUT)/libsubject.so
	$(CXX) $(FLAGS) $< $(SUBJECT) -lrapidcheck -o $@
