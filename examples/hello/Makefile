PREFIX = /usr/local

hello: hello.c

install: hello
	install -D hello $(PREFIX)/bin/hello
