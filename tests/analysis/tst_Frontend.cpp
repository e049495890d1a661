#include "analysis/ir/Build.h"
#include "analysis/ir/HostFlow.h"
#include "analysis/ir/KernelFacts.h"
#include "analysis/ir/Printer.h"
#include "tests/support/Fixtures.h"

#include <QTemporaryDir>
#include <QTest>

using namespace heddle;
using namespace heddle::test;
using Kind = Node::Kind;

namespace {

ProgramPtr parseKernel(const QString& declarations, const QString& body)
{
    return parse((declarations + "\n__global__ void k(float *a, int i, int n) {" + body + "}\n").toStdString());
}

KernelFacts factsOf(const Program& program)
{
    return deriveFacts(*program.kernels.front(), program.kernels.front()->body);
}

ProgramPtr parseHost(const QString& body)
{
    return parse("#define ROWS 1\n"
                 "void touch(float **); void touch(float *&); void touch(dim3 &); void look(const float *);\n"
                 "__global__ void k(float *a) {}\n"
                 "void run(float *given, int n) {\n"
                 + body.toStdString() + "\n}\n");
}

} // namespace

/// What the front end reads, what is concluded from it, and how it prints again.
class FrontendTest : public QObject {
    Q_OBJECT

private slots:
    void printsAChangeAndKeepsTheRest_data()
    {
        QTest::addColumn<QString>("declarations");
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after"); // with `i + 1` for each `i`
        QTest::newRow("spacing") << "" << " a[ i ]=0x1Fu  +n ; " << " a[ i + 1 ]=0x1Fu  +n ; ";
        QTest::newRow("precedence") << "" << "a[n - i] = i * 2 + -i;" << "a[n - (i + 1)] = (i + 1) * 2 + -(i + 1);";
        QTest::newRow("comments") << "" << "/* i */ a[i /* ] */] = 1; // i;\n"
                                  << "/* i */ a[i + 1 /* ] */] = 1; // i;\n";
        QTest::newRow("named value") << "#define N 64" << "a[i] = N;" << "a[i + 1] = N;";
        QTest::newRow("macro's argument") << "#define AT(r, c) a[(r) * n + (c)]" << "AT(i, 2) = 0;"
                                          << "AT((i + 1), 2) = 0;";
        QTest::newRow("unguarded argument") << "#define TWICE(x) x * 2" << "a[TWICE(i)] = 0;"
                                            << "a[TWICE((i + 1))] = 0;";
        QTest::newRow("macro's body") << "#define NEXT (i * 2)" << "a[NEXT] = 0;" << "a[((i + 1) * 2)] = 0;";
        QTest::newRow("chained comparison") << "" << "a[0] = 0 < i < n;" << "a[0] = 0 < i + 1 < n;";
        QTest::newRow("ill-formed macro") << "#define A n +" << "a[A 3] = i;" << "a[A 3] = i + 1;";
        QTest::newRow("empty clauses") << "" << "for (;;) if (i) break;" << "for (;;) if (i + 1) break;";
        QTest::newRow("pragma") << "" << "\n#pragma unroll 4\nfor (; n > 0; n--) a[i] = 1;"
                                << "\n#pragma unroll 4\nfor (; n > 0; n--) a[i + 1] = 1;";
    }

    void printsAChangeAndKeepsTheRest()
    {
        QFETCH(QString, declarations);
        QFETCH(QString, before);
        QFETCH(QString, after);
        const ProgramPtr program = parseKernel(declarations, before);
        QVERIFY(program->errors.empty());
        const NodePtr& body = program->kernels.front()->body;
        QCOMPARE(print(body).value_or("").c_str(), "{" + before + "}");
        QCOMPARE(print(withShiftedIndex(body)).value_or("").c_str(), "{" + after + "}");
    }

    void neverPrintsAChangeThatLosesAName_data()
    {
        QTest::addColumn<QString>("declarations");
        QTest::addColumn<QString>("body");
        QTest::newRow("nested macro") << "#define N 64\n#define CELL a[i * N]" << "CELL = 0;";
        QTest::newRow("ill-formed macro") << "#define N 64\n#define A i * N +" << "a[A 3] = 0;";
    }

    void neverPrintsAChangeThatLosesAName()
    {
        QFETCH(QString, declarations);
        QFETCH(QString, body);
        const ProgramPtr program = parseKernel(declarations, body);
        const std::optional<std::string> text = print(withShiftedIndex(program->kernels.front()->body));
        QVERIFY2(!text || text->contains("(i + 1) * N"), text.value_or("").c_str());
    }

    void tellsWhichClausesAreMissing_data()
    {
        QTest::addColumn<QString>("header");
        QTest::addColumn<QString>("clauses");
        QTest::newRow("all") << "i = 0; i < n; i++" << "i = 0|i < n|i++";
        QTest::newRow("none") << ";;" << "||";
        QTest::newRow("first") << "i++;;" << "i++||";
        QTest::newRow("second") << "; i++;" << "|i++|";
        QTest::newRow("third") << "/* ; */;; i++" << "||i++";
    }

    void tellsWhichClausesAreMissing()
    {
        QFETCH(QString, header);
        const ProgramPtr program = parseKernel("", "for (" + header + ") break;");
        const NodePtr& loop = program->kernels.front()->body->child(0);
        QVERIFY(loop->is(Kind::For));
        QStringList clauses;
        for (size_t index = 0; index < 3; ++index)
            clauses << (loop->child(index) ? describe(loop->child(index)).c_str() : "");
        QTEST(clauses.join('|'), "clauses");
    }

    void keepsNamesInIndices()
    {
        const ProgramPtr program = parseKernel("#define N 64\nconstexpr int pad = 3;", "a[i * N + pad] = 0;");
        const Polynomial offset = factsOf(*program).accesses.at(0).offset;
        const auto withWidth = [&](int64_t width) {
            return offset.evaluate([&](const Atom& atom) {
                return std::optional(atom.name.starts_with("N") ? width : atom.name == "i" ? 2 : atom.value);
            });
        };
        QCOMPARE(withWidth(64).value_or(0), 4 * (2 * 64 + 3));
        QCOMPARE(withWidth(5).value_or(0), 4 * (2 * 5 + 3));
    }

    void readsEachInstantiation()
    {
        const ProgramPtr program =
            parse("namespace ns { template <class T, int W> __global__ void k(T *a) { a[W] = 1; } }\n"
                  "void run(float *f, double *d) { ns::k<float, 4><<<1, 1>>>(f);\n"
                  "                                ns::k<double, 8><<<1, 1>>>(d); }\n");
        QCOMPARE(program->sites.size(), size_t(2));
        QCOMPARE(program->sites[0].kernel->qualifiedName(), "ns::k<float, 4>");
        QCOMPARE(program->sites[1].kernel->qualifiedName(), "ns::k<double, 8>");
        const Function& kernel = *program->sites[1].kernel;
        const Access store = deriveFacts(kernel, kernel.body).accesses.at(0);
        QCOMPARE(store.type->bytes, 8);
        QCOMPARE(describe(store.node), "a[W]");
    }

    void readsSpacedChevrons()
    {
        const ProgramPtr program = parseHost("k << <n >> 2, 64, 128 >> > (given + 1);");
        QVERIFY(program->errors.empty());
        const LaunchSite& site = program->sites.at(0);
        QCOMPARE(describe(site.grid()), "n >> 2");
        QCOMPARE(describe(site.sharedBytes()), "128");
        QCOMPARE(describe(site.argument(0)), "given + 1");
        QVERIFY(!site.stream());
        QVERIFY(site.launch->range.text().starts_with("k << <n"));
    }

    void refusesCodeThatNestsTooDeeply()
    {
        const auto sumOf = [](int terms) {
            return parseKernel("", "a[0] = 1" + QString(" + a[i]").repeated(terms) + ";");
        };
        QVERIFY(sumOf(1900)->errors.empty());
        const ProgramPtr program = sumOf(9000);
        QCOMPARE(program->errors.size(), 1);
        QVERIFY(program->errors[0].message.contains("limit of 2000"));
    }

    void readsHostCodeWithOpenMp()
    {
        QVERIFY(parse("#include <omp.h>\nint main() { omp_set_num_threads(2); return omp_get_thread_num(); }")
                    ->errors.empty());
    }

    void followsCallsIntoLocalHeaders()
    {
        const QTemporaryDir folder;
        writeFile(folder.filePath("put.cuh"), "#pragma once\n__device__ void put(float *p) { p[3] = 1; }\n");
        const ProgramPtr program = parse("#include \"put.cuh\"\n__global__ void k(float *a) { put(a + 2); }\n",
                                         {"-I" + folder.path().toStdString()});
        QVERIFY(program->errors.empty());
        const Access store = factsOf(*program).accesses.at(0);
        QCOMPARE(store.root.name, "a");
        QCOMPARE(store.offset.constant().value_or(0), 20);
        QCOMPARE(store.node->range.place().c_str(), folder.filePath("put.cuh:2:33"));
    }

    void assumesTheWorstOfWhatItCannotModel_data()
    {
        QTest::addColumn<QString>("declarations");
        QTest::addColumn<QString>("body");
        QTest::newRow("assembly") << "" << "asm volatile(\"membar.gl;\");";
        QTest::newRow("unescaped register") << "" << R"(asm volatile ("mov.u32 %0, %laneid;" : "=r"(n));)";
        QTest::newRow("operands without a comma") << "" << R"(__asm__("st.u32 [%1], %0;" ::"r"((n)) "l"(a));)";
        QTest::newRow("goto") << "" << "again: if (n--) goto again;";
        QTest::newRow("lambda") << "" << "auto f = [&] { a[i] = 1; }; f();";
        QTest::newRow("no definition") << "__device__ void f(float *);" << "f(a);";
        QTest::newRow("function pointer") << "__device__ void (*f)(float *);" << "f(a);";
        QTest::newRow("recursion") << "__device__ void f(float *p, int n) { if (n) f(p + 1, n - 1); *p = 0; }"
                                   << "f(a, n);";
        QTest::newRow("destructor") << "struct S { float *p; __device__ ~S() { *p = 1; } };" << "S s{a};";
    }

    void assumesTheWorstOfWhatItCannotModel()
    {
        QFETCH(QString, declarations);
        QFETCH(QString, body);
        const ProgramPtr program = parseKernel(declarations, body);
        QVERIFY(program->errors.empty());
        QVERIFY(factsOf(*program).find(Cooperation::Kind::Unseen));
        QCOMPARE(print(program->kernels.front()->body).value_or("").c_str(), "{" + body + "}");
    }

    void provesThatAPointerHasItsOwnAllocation_data()
    {
        QTest::addColumn<QString>("host");
        QTest::addColumn<bool>("isProved");
        const QString allocated = "float *p; cudaMalloc(&p, n); ";
        QTest::newRow("plain") << allocated + "k<<<1, 1>>>(p);" << true;
        QTest::newRow("null first") << "float *p = nullptr; cudaMalloc((void **)&p, n); k<<<1, 1>>>(p);" << true;
        QTest::newRow("offset") << allocated + "look(p); k<<<1, 1>>>(p + n); cudaFree(p);" << true;
        QTest::newRow("parameter") << "k<<<1, 1>>>(given);" << false;
        QTest::newRow("copy") << "float *p = given; if (n) cudaMalloc(&p, n); k<<<1, 1>>>(p);" << false;
        QTest::newRow("set later") << allocated + "while (n--) { k<<<1, 1>>>(p); p = given; }" << false;
        QTest::newRow("address given") << allocated + "touch(&p); k<<<1, 1>>>(p);" << false;
        QTest::newRow("reference given") << allocated + "touch(p); k<<<1, 1>>>(p);" << false;
        QTest::newRow("reference kept") << allocated + "float *&r = p; r = given; k<<<1, 1>>>(p);" << false;
        QTest::newRow("captured") << allocated + "[&] { p = given; }(); k<<<1, 1>>>(p);" << false;
        QTest::newRow("chosen") << allocated + "(n ? p : given) = given; k<<<1, 1>>>(p);" << false;
        QTest::newRow("other build") << allocated + "\n#ifdef IN_PLACE\np = given;\n#endif\nk<<<1, 1>>>(p);" << false;
    }

    void provesThatAPointerHasItsOwnAllocation()
    {
        QFETCH(QString, host);
        const ProgramPtr program = parseHost(host);
        QVERIFY(program->errors.empty());
        const LaunchSite& site = program->sites.at(0);
        QTEST(ownAllocationOf(site, site.argument(0)) != nullptr, "isProved");
    }

    void provesThatAnAxisIsUnused_data()
    {
        QTest::addColumn<QString>("host");
        QTest::addColumn<QString>("unused");
        QTest::newRow("numbers") << "k<<<n, 64>>>(given);" << "yz";
        QTest::newRow("locals") << "dim3 block(8, 8), grid(n / block.x); k<<<grid, block>>>(given);" << "z";
        QTest::newRow("written ones") << "k<<<dim3(1, n, 1), dim3(1, 64)>>>(given);" << "xz";
        QTest::newRow("macro") << "k<<<dim3(n, ROWS), 64>>>(given);" << "z";
        QTest::newRow("member set") << "dim3 grid(n); grid.y = 2; k<<<grid, 64>>>(given);" << "";
        QTest::newRow("reference given") << "dim3 grid(n); touch(grid); k<<<grid, 64>>>(given);" << "";
    }

    void provesThatAnAxisIsUnused()
    {
        QFETCH(QString, host);
        const ProgramPtr program = parseHost(host);
        QString unused;
        for (int axis = 0; axis < 3; ++axis) {
            if (isAxisUnused(program->sites.at(0), axis))
                unused += "xyz"[axis];
        }
        QTEST(unused, "unused");
    }

private:
    static NodePtr withShiftedIndex(const NodePtr& body)
    {
        return replaceTopDown(body, [](const NodePtr& node) {
            const bool isIndex = node->is(Kind::Variable) && node->variable->name == "i";
            return isIndex ? build::binary("+", build::use(node->variable), build::literal(1)) : nullptr;
        });
    }
};

QTEST_GUILESS_MAIN(FrontendTest)
#include "tst_Frontend.moc"
