#pragma once

#include "analysis/model/WarpWalk.h"
#include "ui/plots/WarpPicture.h"
#include "ui/state/Inspection.h"
#include "ui/widgets/Pane.h"

class QBoxLayout;
class QComboBox;
class QSpinBox;

namespace heddle::ui {

/// The access in focus as one warp makes it, before and after, with steppers for the block, the warp and the loops.
class WarpPane : public Pane {
    Q_OBJECT

public:
    explicit WarpPane(Inspection* inspection);

protected:
    void refresh() override;
    QWidget* figure() const override { return m_figure; }

private:
    struct Stepper {
        QLabel* label = nullptr;
        QSpinBox* box = nullptr;

        /// One with a single value is hidden.
        void setRange(const QString& name, int64_t count, const QString& meaning) const;
    };
    /// A side's walk, kept while its kernel stays the same.
    struct Walk {
        Inspection::Side side;
        std::optional<WarpWalk> walk;
    };

    Stepper newStepper(const QString& objectName, QBoxLayout* row) const;
    void listAccesses();
    void fitSteppers(const Walk& walk);
    WarpPicture::Content contentOf(const Walk& walk) const;
    void draw();

    Inspection* m_inspection;
    QComboBox* m_accesses;
    Stepper m_block;
    Stepper m_warp;
    std::array<Stepper, 2> m_loops; ///< the innermost ones
    QWidget* m_figure;
    std::array<WarpPicture*, 2> m_pictures;
    std::array<Walk, 2> m_walks;
    QString m_steppedAccess;
};

} // namespace heddle::ui
