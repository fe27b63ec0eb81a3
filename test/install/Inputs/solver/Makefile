CPPFLAGS += -MD -Wall -Werror

solver: main.o smooth.o
	$(CXX) $(LDFLAGS) $^ -o $@

-include *.d
