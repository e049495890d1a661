#include "analysis/ir/HostFlow.h"
#include "analysis/ir/KernelFacts.h"
#include "tests/support/Fixtures.h"

#include <QTest>
#include <algorithm>

using namespace heddle;

namespace {

/// `before`, then a kernel `k` with this body.
ProgramPtr parseKernel(const QString& before, const QString& body, const std::vector<std::string>& flags = {})
{
    const QString source = "#include <stdio.h>\nint preambleEnds;\n" + before
        + "\n__global__ void k(int *c, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; " + body + " }\n";
    ProgramPtr program = test::parse(source.toStdString(), flags);
    if (!program->errors.empty())
        qFatal("%s", program->errors.front().message.c_str());
    return program;
}

KernelFacts factsOf(const Program& program)
{
    return deriveFacts(*program.kernels.front(), program.kernels.front()->body);
}

bool hidesCode(const Program& program)
{
    const KernelFacts facts = factsOf(program);
    return program.kernels.front()->unseenCode || facts.find(Cooperation::Kind::Unseen)
        || std::ranges::any_of(facts.callees, [](const Function* callee) { return bool(callee->unseenCode); });
}

QString either(const QString& inactive, const QString& active)
{
    return "#ifdef OTHER\n" + inactive + "\n#else\n" + active + "\n#endif\n";
}

QString boundMacros()
{
    return either("#define PICK(x, y) x", "#define PICK(x, y) y") + "#define N 64\n#define BOUND PICK(N, n)\n";
}

} // namespace

class HiddenCodeTest : public QObject {
    Q_OBJECT

private slots:
    void isFound_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("body");
        QTest::addColumn<bool>("isHidden");
        const auto row = [](const char* name, const QString& before, const QString& body, bool isHidden) {
            QTest::newRow(name) << before << body << isHidden;
        };
        row("constants", either("#define S (1 << 4)", "#define S 8"), "c[i] = S;", false);
        row("types", either("#define T double", "#define T unsigned int"), "c[i] = (T)i;", false);
        row("operators", either("#define OP -", "#define OP +"), "c[i] = i OP n;", true);
        row("statement", either("#define WAIT __syncthreads()", "#define WAIT"), "c[i] = 1; WAIT;", true);
        row("expression", either("#define AT threadIdx.x", "#define AT 0"), "c[i] = AT;", true);
        row("overridable", "#ifndef AT\n#define AT i\n#endif", "c[AT] = 1;", true);
        row("never built", "#if 0\n#define AT n\n#else\n#define AT i\n#endif", "c[AT] = 1;", false);

        row("choice", boundMacros(), "if (i < BOUND) c[i] = PICK(3, n);", false);
        row("choice of a local", boundMacros(), "c[PICK(i, n)] = 1;", true);
        row("choice of a changed parameter", boundMacros(), "n += i; c[i] = BOUND;", true);
        row("choice inside a macro", boundMacros() + "#define AT(x) c[x * BOUND]", "AT(i) = 1;", true);

        const QString plain = "__device__ int f(int v) { return v; }";
        row("second callee", either("__device__ int f(int v) { return -v; }", plain), "c[i] = f(i);", true);
        row("callee for other compilers", "#ifdef __NVCC__\n" + plain + "\n#else\nint f(int) { return 0; }\n#endif",
            "c[i] = f(i);", false);
        row("second struct", either("struct S : Base {};", "struct S { __device__ int f() { return 1; } };"),
            "c[i] = S().f();", true);
        const QString primary = "template <int V> __device__ int f() { return V; }\n";
        row("template", primary, "c[i] = f<1>();", false);
        row("specialisation", primary + "template <> __device__ int f<2>() { return 0; }", "c[i] = f<1>();", true);
        row("partial specialisation",
            "template <class T> struct S { static __device__ int f() { return 1; } };\n"
            "template <class T> struct S<T *> { static __device__ int f() { return 2; } };",
            "c[i] = S<int>::f();", true);

        const QString lane = "struct S { int v = threadIdx.x; };";
        row("member initialiser", lane, "S s; c[i] = s.v;", true);
        row("member initialiser in a list", lane, "S s{}; c[i] = s.v;", true);
        row("constant member initialiser", "struct S { int v = 3; };", "S s; c[i] = s.v;", false);
        const QString made = "struct M { int v; __device__ M() { v = threadIdx.x; } };";
        row("member constructor", made + "struct S { M m[2]; };", "S s; c[i] = s.m[0].v;", true);
        row("base constructor", made + "struct S : M {};", "S s; c[i] = s.v;", true);
        row("bit-field", "struct S { int v : 4; };", "((S *)c)[i].v += 1;", true);
        row("array syntax", "__device__ void f(int a[], const int b[][2]) { auto p = a; (p + 1)[0] = a[2] + b[1][1]; }",
            "f(c, (int (*)[2])c);", false);
    }

    void isFound()
    {
        QFETCH(QString, before);
        QFETCH(QString, body);
        QFETCH(bool, isHidden);
        QCOMPARE(hidesCode(*parseKernel(before, body)), isHidden);
    }

    void macrosStaySymbolic_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("body");
        QTest::addColumn<bool>("differByNumber");
        const auto row = [](const char* name, const QString& before, const QString& body, bool differByNumber) {
            QTest::newRow(name) << before << body << differByNumber;
        };
        const QString at = "#define AT(x) c[2 * (x) + OFF]\n";
        row("same choice", boundMacros(), "c[BOUND] = 1; c[BOUND + 1] = 2;", true);
        row("choice and its expansion", boundMacros(), "c[BOUND] = 1; c[n] = 2;", false);
        row("in a body", at + "#define OFF 1", "AT(i) = 1; c[2 * i] = 2;", false);
        row("in an argument", "#define OFF (2 - 1)\n#define AT(x) c[x]", "AT(i + OFF) = 1; c[i] = 2;", false);
        row("nested and bare", at + "#define OFF 1", "AT(i) = 1; c[2 * i + OFF] = 2;", true);
        row("alias", at + "#define ONE 1\n#ifndef OFF\n#define OFF ONE\n#endif", "AT(i) = 1; c[2 * i + ONE] = 2;",
            false);
        row("default argument", "#define OFF 1\n__device__ int f(int x, int y = OFF) { return x + y; }",
            "c[f(i)] = 1; c[i] = 2;", false);
    }

    void macrosStaySymbolic()
    {
        QFETCH(QString, before);
        QFETCH(QString, body);
        QFETCH(bool, differByNumber);
        const ProgramPtr program = parseKernel(before, body);
        const KernelFacts facts = factsOf(*program);
        QCOMPARE(facts.accesses.size(), size_t(2));
        QCOMPARE((facts.accesses[0].offset - facts.accesses[1].offset).constant().has_value(), differByNumber);
    }

    void givenMacrosStaySymbolic()
    {
        const ProgramPtr program = parseKernel("#define AT(x) c[x + OFF]", "AT(i) = 1; c[i] = 2;", {"-DOFF=1"});
        const KernelFacts facts = factsOf(*program);
        QVERIFY(!(facts.accesses[0].offset - facts.accesses[1].offset).constant());
    }

    void allocationsAreProved_data()
    {
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("launch");
        QTest::addColumn<bool>("isProved");
        QTest::newRow("plain") << "#define TO a" << "z<<<1, 1>>>(TO);" << true;
        QTest::newRow("second definition") << either("#define TO b", "#define TO a") << "z<<<1, 1>>>(TO);" << false;
        QTest::newRow("overridable") << "#ifndef TO\n#define TO(x) x\n#endif" << "z<<<1, 1>>>(TO(a));" << false;
        QTest::newRow("reference member") << "struct R { int *&p; };" << "R r{a}; r.p = b; z<<<1, 1>>>(a);" << false;
    }

    void allocationsAreProved()
    {
        QFETCH(QString, before);
        QFETCH(QString, launch);
        QFETCH(bool, isProved);
        const ProgramPtr program = parseKernel(
            before + "\n__global__ void z(int *) {}\nvoid run(int *b) { int *a; cudaMalloc(&a, 4); " + launch + " }",
            "");
        const LaunchSite& site = program->sites.front();
        QCOMPARE(ownAllocationOf(site, site.argument(0)) != nullptr, isProved);
    }

    void launchBoundsAreFound()
    {
        const ProgramPtr alone = parseKernel("#define B(n) __launch_bounds__(n)\n__global__ void B(64) z() {}", "");
        QCOMPARE(alone->kernels.front()->launchBounds.text(), "B(64)");
        QVERIFY(!hidesCode(*alone));
        QVERIFY(hidesCode(*parseKernel("#define KERNEL __global__ void __launch_bounds__(64)\nKERNEL z() {}", "")));
        QVERIFY(hidesCode(*parseKernel("__global__ void __launch_bounds__(64) k(int *, int);", "")));
    }

    void specialisedKernelsHideCode()
    {
        QVERIFY(
            hidesCode(*parseKernel("template <int V> __global__ void z() {}\ntemplate <> __global__ void z<1>() {}\n"
                                   "void run() { z<0><<<1, 1>>>(); }",
                                   "")));
    }

    void onlyNameableMembersAreRoots()
    {
        const ProgramPtr program = parseKernel("class S { int *own; public: union { int *open; float *other; };\n"
                                               "__device__ void set() const { *own = 1; } };\n"
                                               "__global__ void z(S s) { s.set(); *s.open = 2; }",
                                               "");
        const KernelFacts facts = factsOf(*program);
        QCOMPARE(facts.accesses.front().root.kind, Root::Kind::Unknown);
        QCOMPARE(facts.accesses.back().root.name, "s.open");
    }

    void parametersComeFromTheDefinition()
    {
        const ProgramPtr program =
            parseKernel("template <class T> __global__ void z(T *);\nvoid run(int *a) { z<<<1, 1>>>(a); }\n"
                        "template <class T> __global__ void z(T *out) { *out = 1; }",
                        "");
        const Function& kernel = *program->kernels.front();
        QCOMPARE(kernel.parameters.front()->nameRange.text(), "out");
        QVERIFY(kernel.range.contains(kernel.parameters.front()->declaration));
    }

    void staticTablesAreConstant()
    {
        const ProgramPtr program = parseKernel("", "static const int w[2] = {1, 2}; c[i] = w[i % 2];");
        const VariablePtr table = factsOf(*program).deviceVariables.front();
        QCOMPARE(table->storage, Variable::Storage::Constant);
        QVERIFY(table->symbol.empty());
    }

    void hostCodeHasWhatNvccGivesIt()
    {
        const ProgramPtr program =
            parseKernel("static_assert(__CUDACC_VER_MAJOR__ >= 12);\n"
                        "int run(int n) { return time(0) + clock() + max(n, 3) + min(1.f, 2.f) + isnan(1.f * n); }",
                        "c[i] = min(i, n);");
        QVERIFY(!hidesCode(*program));
    }
};

QTEST_GUILESS_MAIN(HiddenCodeTest)
#include "tst_HiddenCode.moc"
