#pragma once

#include "core/listing/Listing.h"
#include "ui/jobs/AnalysisRunner.h"
#include "ui/widgets/Pane.h"

class QComboBox;

namespace heddle::ui {

class Inspection;
class SourceEditor;

/// The PTX or SASS of the kernel in focus. The caret's line lights up its instructions, and they lead back to it.
class AssemblyPane : public Pane {
    Q_OBJECT

public:
    explicit AssemblyPane(Inspection* inspection);

    bool isBusy() const override { return Pane::isBusy() || m_isCompiling; }

protected:
    void refresh() override;

private:
    void compile();
    void showListing();
    void markSourceLine(bool scrolls);
    void goToSource(int row);

    Inspection* m_inspection;
    QComboBox* m_language;
    QLabel* m_note;
    SourceEditor* m_view;
    ProgramPtr m_program; ///< with the next, what the listings are of
    const Function* m_kernel = nullptr;
    std::optional<Result<KernelListings>> m_listings;
    Listing m_shown;
    bool m_isCompiling = false;
    JobThread m_thread;
};

} // namespace heddle::ui
