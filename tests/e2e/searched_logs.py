"""Logs of several runtimes, by the id of the report that holds each."""
JAVA = """java.lang.RuntimeException: StopThreadTest failed!
\tat org.shop.Till.open(Till.java:45)
\tat shop.core@2.1/org.shop.Floor$Lane.lambda$start$0(Floor.java:210)
\tat org.junit.runners.ParentRunner.run(ParentRunner.java:413)"""
DOTNET = """System.NullReferenceException: Object reference not set to an instance of an object
  at Shop.Basket`1[T].Weigh (System.String code) [0x0001a] in <5f2c81d0>:0
  at Shop.Checkout+<PayAsync>d__12.MoveNext () [0x00102] in /src/shop/Checkout.cs:88"""
GDB = """Program received signal SIGSEGV, Segmentation fault.
#0  0x00007f3a11c2 in ledger_seal (book=0x0, page=3) at ledger.c:71
#1  0x00007f3a12d9 in close_day (shop=0x55d0) at day.c:12"""
OPENJ9 = """Unhandled exception
Type=Segmentation error vmState=0x000501ff
Module=/opt/jdk/lib/default/libj9jit29.so
----------- Stack Backtrace -----------
_ZN2TR9Optimizer7foldAllEv+0x12 (0x00007F3A11C2 [libj9jit29.so+0x51234])
---------------------------------------"""
LOGS = {"acme/vm#20368": JAVA, "acme/vm#7": DOTNET, "SHOP-12": GDB, "acme/vm#8": OPENJ9,
        "acme/vm#9": "cmdLineTester_pltest_0_FAILED"}
